"""Dice outside an attack: free rolls, checks from the sheet, their odds, and macros."""
