"""A campaign as one visitor finds it: its rules, who is who, their rights, and the transaction."""
