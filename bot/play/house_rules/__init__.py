"""Reading and changing a campaign's rules."""
