"""A game's declaration, and the numbers that it derives for one character."""
