"""Models of a table from a formula, such as "mass ~ log(length) * sex + island"."""

from .irls import irls, weighted_least_squares
from .linear.anova import Anova, anova
from .linear.glm import GeneralisedModel, glm
from .linear.model import Model
from .linear.ols import LinearModel, ols
from .simulation import simulate

__all__ = ["Anova", "GeneralisedModel", "LinearModel", "Model", "anova", "glm", "ols", "simulate"]
PLAIN = (irls, weighted_least_squares)
