"""Making, changing and reading characters."""
