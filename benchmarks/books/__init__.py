"""Build public books, and hold each chapter against what nbclient gives on a desktop."""
