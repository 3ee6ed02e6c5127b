"""The real bot at a simulated table, in the browser. Nothing here talks to Discord, and nothing is kept."""
