"""The campaign between fights: notes, the recap of a session, and random tables."""
