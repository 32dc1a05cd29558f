"""Reading and checking a caller's data, and printing results."""
