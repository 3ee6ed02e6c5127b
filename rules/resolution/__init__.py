"""How a check or an attack comes out: rolled once, or as exact odds."""
