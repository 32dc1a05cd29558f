"""Run one cell: its namespace, output, input, randomness and error reports."""
