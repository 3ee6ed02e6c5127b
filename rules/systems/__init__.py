"""The built-in games: for each, its sheet as TOML and its procedure in Python."""
