"""Build public books, and compare each chapter with what nbclient gives on a desktop."""
