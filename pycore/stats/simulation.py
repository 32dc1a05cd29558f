"""New data from a fitted model, to compare with the real data or to test a method on."""

from typing import Any

from pycore.language import gettext

from .support.checks import Seed, StatsError


def simulate(fit: Any, *, seed: Seed = None) -> list[Any]:
    """One new data set of the same size as that of the fit, drawn from the fitted model.

    For a regression, it is a new response for each row. A fit from a formula also has a method
    `.simulate`, which can take a new table and allow for uncertainty in the coefficients.

    >>> simulate(likelihood.fit_poisson([2, 0, 3, 1, 4]), seed=1)
    [1, 2, 2, 3, 2]
    >>> line = ols("y ~ x", {"x": [1, 2, 3, 4], "y": [2, 4, 5, 8]})
    >>> [round(y, 1) for y in simulate(line, seed=1)]
    [2.7, 4.7, 5.7, 7.1]
    """
    if hasattr(fit, "_simulate"):
        return list(fit._simulate(seed))
    if hasattr(fit, "simulate") or hasattr(fit, "rvs"):
        method = ".simulate(n, start)" if hasattr(fit, "simulate") else ".rvs(size)"
        advice = gettext("Use its own {method}.", method=method)
    else:
        advice = gettext(
            "Give a fit from ols, glm, regression, logistic, likelihood, mixture or hierarchical."
        )
    problem = gettext("simulate cannot draw data from {kind}.", kind=type(fit).__name__)
    raise StatsError(f"{problem} {advice}")
