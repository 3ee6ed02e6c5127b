"""Slash commands, buttons and autocomplete: each takes its options, calls one action and shows a card."""
