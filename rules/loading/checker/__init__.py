"""The passes that find a ruleset's faults: its shape, its references, its formulas, and a trial in play."""
