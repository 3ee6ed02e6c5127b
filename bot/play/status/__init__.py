"""What happens to a character: harm, healing, rest and effects."""
