"""Read notebooks, and turn the code cells of any format into examples."""
