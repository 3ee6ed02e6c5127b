"""Matching what people type, and writing numbers and lists back to them."""
