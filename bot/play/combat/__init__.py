"""Attacks, reactions, fights and turns."""
