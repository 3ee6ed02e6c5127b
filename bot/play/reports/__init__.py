"""What an action tells the table, and what it keeps secret. Plain text: cards add the markup."""
