"""The exact odds of a test or an attack."""
