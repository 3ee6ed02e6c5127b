"""Tables, queries and engines."""
