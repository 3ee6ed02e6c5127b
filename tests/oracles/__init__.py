"""The five first games as they were written in Python, which their TOML files must agree with."""
