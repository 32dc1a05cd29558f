"""Every model of the course, in plain Python.

The distributions are imported by name, and everything else by module:

>>> from pycore.stats import norm, regression
>>> round(norm.cdf(1.96), 3)
0.975
>>> regression.fit([1, 2, 3], [3, 5, 7]).coefficients
(1.0, 2.0)

A module is loaded when it is first used, so a program pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import (
        bayes,
        classify,
        distributions,
        estimators,
        likelihood,
        markov,
        mcmc,
        mixture,
        regression,
    )
    from .checks import StatsError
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

__all__ = [
    "StatsError",
    "bayes",
    "bernoulli",
    "beta",
    "binom",
    "chi2",
    "classify",
    "dirichlet",
    "distributions",
    "estimators",
    "expon",
    "f",
    "gamma",
    "geom",
    "hypergeom",
    "likelihood",
    "lognorm",
    "markov",
    "mcmc",
    "mixture",
    "multinomial",
    "multivariate_normal",
    "nbinom",
    "norm",
    "poisson",
    "regression",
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
)


def _load(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in MODULES:
        return import_module(f"{__name__}.{name}")
    home = "checks" if name == "StatsError" else "distributions"
    return getattr(import_module(f"{__name__}.{home}"), name)


if not TYPE_CHECKING:  # A type checker follows the imports above, and so notices a misspelt name.
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
