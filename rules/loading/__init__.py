"""From a file, a built-in game and house rules to one checked ruleset."""
