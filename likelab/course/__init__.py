"""Read a course's files into a model, and refuse any fault with its place and a remedy."""
