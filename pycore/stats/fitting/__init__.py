"""What makes a fit reliable: restarts, acceleration, checks of convergence, and intervals."""
