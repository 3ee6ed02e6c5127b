"""Exact odds, in whole-number weights."""
