"""Models of a table from a formula, such as "mass ~ log(length) * sex + island"."""

from .comparison import Anova, anova
from .generalised import GeneralisedModel, glm
from .irls import irls, weighted_least_squares
from .linear_model import LinearModel, ols
from .model import Model
from .simulation import simulate

__all__ = ["Anova", "GeneralisedModel", "LinearModel", "Model", "anova", "glm", "ols", "simulate"]
PLAIN = (irls, weighted_least_squares)
