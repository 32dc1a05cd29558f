"""Run other libraries' own examples in a cell, and compare what they give with a desktop."""
