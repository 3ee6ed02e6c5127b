"""Forms for a character and an ability, and the way back into one that was refused."""
