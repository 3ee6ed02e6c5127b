"""Characters as the rows or columns of a spreadsheet, and back."""
