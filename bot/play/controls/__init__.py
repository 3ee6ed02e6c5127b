"""Playing by taps: the private panels that a button opens, and what their buttons do."""
