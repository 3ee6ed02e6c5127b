"""Help while someone plays: the next step, and suggestions as they type."""
