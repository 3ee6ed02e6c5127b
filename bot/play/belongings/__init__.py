"""Counters and items: keeping them, spending them, and handing them over."""
