"""What a campaign stores, and what an action changed in it."""
