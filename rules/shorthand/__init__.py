"""Reading stats, weapons and effects as people type them."""
