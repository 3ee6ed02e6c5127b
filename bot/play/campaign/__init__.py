"""A campaign as a whole: its start and end, its channels, its party and its live boards."""
