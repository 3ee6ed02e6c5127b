"""Discord and the database over real sockets, for faults, timing and load."""
