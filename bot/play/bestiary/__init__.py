"""A GM's monsters, kept apart from the characters in play, and the copies of them that fight."""
