"""Read exercises, and put them in their lessons."""
