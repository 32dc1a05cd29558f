"""Probability distributions, with SciPy's names, parameters and methods.

Give the parameters first, as in norm(2, 3).pdf(x), or with the call, as in norm.pdf(x, 2, 3).
A number gives a number, a list gives a list and an array gives an array.

Continuous distributions have pdf and logpdf, and those of counts have pmf and logpmf. Both have
cdf, sf, logcdf, logsf, ppf, isf, interval, support, median, mean, var, std and rvs.
"""

from .categorical import dirichlet, multinomial
from .continuous import beta, chi2, expon, f, gamma, lognorm, norm, t, uniform
from .discrete import bernoulli, binom, geom, hypergeom, nbinom, poisson
from .multivariate import multivariate_normal

__all__ = [
    "bernoulli",
    "beta",
    "binom",
    "chi2",
    "dirichlet",
    "expon",
    "f",
    "gamma",
    "geom",
    "hypergeom",
    "lognorm",
    "multinomial",
    "multivariate_normal",
    "nbinom",
    "norm",
    "poisson",
    "t",
    "uniform",
]
