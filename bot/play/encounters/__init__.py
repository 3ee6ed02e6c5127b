"""Fights that a GM prepares: saving them, starting them, and their odds."""
