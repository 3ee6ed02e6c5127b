"""What happens at the table: one function for each action, rights included."""
