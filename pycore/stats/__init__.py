"""Every model of the course, in plain Python.

The distributions, `ols`, `glm` and the resampling methods are imported by name, and the rest by
module:

>>> from pycore.stats import norm, regression
>>> round(norm.cdf(1.96), 3)
0.975
>>> regression.fit([1, 2, 3], [3, 5, 7]).coefficients
(1.0, 2.0)

The files of this folder are the models and their algorithms. `distributions` and `linear` (`ols`
and `glm`) have a folder each. The other folders serve them: `formulas`, `fitting`, `numerics` and
`support`.

A module is loaded when it is first used, so a program pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import (
        bayes,
        classify,
        diagnostics,
        distributions,
        estimators,
        hierarchical,
        likelihood,
        markov,
        mcmc,
        mixture,
        models,
        regression,
        resampling,
    )
    from .distributions import (
        bernoulli,
        beta,
        binom,
        chi2,
        dirichlet,
        expon,
        f,
        gamma,
        geom,
        hypergeom,
        lognorm,
        multinomial,
        multivariate_normal,
        nbinom,
        norm,
        poisson,
        t,
        uniform,
    )
    from .models import anova, glm, ols, simulate
    from .resampling import bootstrap, cross_validate, permutation_test, split_table
    from .support.checks import StatsError

__all__ = [
    "StatsError",
    "anova",
    "bayes",
    "bernoulli",
    "beta",
    "binom",
    "bootstrap",
    "chi2",
    "classify",
    "cross_validate",
    "diagnostics",
    "dirichlet",
    "distributions",
    "estimators",
    "expon",
    "f",
    "gamma",
    "geom",
    "glm",
    "hierarchical",
    "hypergeom",
    "likelihood",
    "lognorm",
    "markov",
    "mcmc",
    "mixture",
    "models",
    "multinomial",
    "multivariate_normal",
    "nbinom",
    "norm",
    "ols",
    "permutation_test",
    "poisson",
    "regression",
    "resampling",
    "simulate",
    "split_table",
    "t",
    "uniform",
]

MODULES = (
    "distributions",
    "likelihood",
    "estimators",
    "bayes",
    "markov",
    "mcmc",
    "mixture",
    "regression",
    "classify",
    "models",
    "diagnostics",
    "resampling",
    "hierarchical",
)
# Where each name that is not a module or a distribution is defined.
HOMES = {
    "StatsError": "support.checks",
    "anova": "linear.anova",
    "bootstrap": "bootstrapping",
    "cross_validate": "validation",
    "glm": "linear.glm",
    "ols": "linear.ols",
    "permutation_test": "permutation",
    "simulate": "simulation",
    "split_table": "validation",
}


def _load(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in MODULES:
        return import_module(f"{__name__}.{name}")
    home = HOMES.get(name, "distributions")
    return getattr(import_module(f"{__name__}.{home}"), name)


if not TYPE_CHECKING:  # A type checker follows the imports above, and so notices a misspelt name.
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
