"""The record of actions, and taking one back."""
