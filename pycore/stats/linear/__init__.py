"""The fits that `ols` and `glm` give, and tests between them."""
