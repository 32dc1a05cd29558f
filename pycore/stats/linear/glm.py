"""Generalised linear models from a formula: a link of the mean is linear in the predictors."""

from functools import cached_property
from math import copysign, inf, isclose, isnan, nan, sqrt
from random import Random
from typing import Any

from pycore.language import N_, gettext, join_or, ngettext

from ..formulas.model_matrix import ModelMatrix
from ..irls import Likelihood, NoPeak, Peak
from ..numerics.basis import MOST_INFLATION, Basis, rounded
from ..numerics.least_squares import Column, solve
from ..numerics.linalg import Matrix, Vector, add_scaled, dot, times
from ..numerics.roots import find_root
from ..support import checks, fitted
from ..support.checks import StatsError
from ..support.summary import cell
from . import glm_families
from .glm_response import read_response
from .model import Model, ratio
from .overdispersion import likeliest_theta

FAMILIES: dict[str, type[glm_families.Family]] = {
    "poisson": glm_families.Poisson,
    "binomial": glm_families.Binomial,
    "gaussian": glm_families.Gaussian,
    "gamma": glm_families.Gamma,
    "quasipoisson": glm_families.Poisson,
    "quasibinomial": glm_families.Binomial,
    "negative_binomial": glm_families.Poisson,  # It starts from the Poisson fit.
}


TITLES = {
    "poisson": N_("Poisson"),
    "binomial": N_("Binomial"),
    "gaussian": N_("Gaussian"),
    "gamma": N_("Gamma"),
    "quasipoisson": N_("Quasipoisson"),
    "quasibinomial": N_("Quasibinomial"),
    "negative_binomial": N_("Negative binomial"),
}


def glm(
    formula: str,
    table: Any,
    family: str,
    *,
    link: str | None = None,
    weights: Any = None,
    robust: bool | str = False,
    cluster: Any = None,
) -> "GeneralisedModel":
    """The likeliest generalised linear model for a formula and a table, which are as for `ols`.

    `family` is "poisson", "binomial", "gaussian", "gamma", "quasipoisson", "quasibinomial" or
    "negative_binomial". A binomial response is 0 or 1, or one of two words, or
    `cbind(successes, failures)`. It is an error if no coefficients are likeliest, as when a
    predictor separates the 0s from the 1s.

    >>> roads = {
    ...     "lit": ["no", "no", "no", "yes", "yes", "yes"],
    ...     "km": [10, 25, 40, 15, 30, 50],
    ...     "crashes": [6, 11, 22, 3, 9, 12],
    ... }
    >>> glm("crashes ~ lit + offset(log(km))", roads, family="poisson")
    Poisson, log link: crashes ~ lit + offset(log(km))
    n = 6
                estimate  std error      z   p-value
    intercept  -0.653926   0.160128  -4.08  4.43e-05
    lit[yes]   -0.721897   0.259437  -2.78   0.00539
    Deviance 0.970533 on 4 degrees of freedom; null deviance 9.00039 on 5
    Dispersion taken as 1; the Pearson residuals give 0.240625
    log-likelihood -12.5987, AIC 29.1975, BIC 28.781
    """
    links = FAMILIES[checks.one_of(family, "family", FAMILIES)].links
    link = (
        links[0]
        if link is None
        else checks.one_of(link, gettext("The link for {family}", family=family), links)
    )
    return GeneralisedModel(ModelMatrix(formula, table, weights, cluster), family, link, robust)


class GeneralisedModel(Model):
    """The fit that `glm` gives. It has all that a `Model` has.

    `deviance` is twice the log-likelihood lost against a fit through every point. `dispersion` is
    1, unless the family estimates it by `pearson_dispersion`. A negative binomial has `theta`.

    >>> doses = {"dose": [1, 2, 3, 4], "dead": [1, 4, 6, 9]}
    >>> fit = glm("cbind(dead, 10 - dead) ~ dose", doses, family="binomial")
    >>> round(fit.predict({"dose": 2.5}), 3)
    0.5
    >>> [round(end, 2) for end in fit.interval("dose", method="profile")]
    [0.61, 2.26]
    """

    def __init__(self, matrix: ModelMatrix, family: str, link: str, robust: bool | str) -> None:
        self.family, self.link, self.theta = family, link, inf
        self._estimated = FAMILIES[family].has_dispersion or family.startswith("quasi")
        super().__init__(matrix, robust, known_dispersion=not self._estimated)
        y, self._weights, self._coding = read_response(matrix, family)
        self.y = tuple(y)
        distribution = glm_families.Logit() if link == "logit" else FAMILIES[family](link)
        self._likelihood = Likelihood(distribution, y, self._weights)
        try:
            self._peak = self._maximise()
        except NoPeak as error:
            raise StatsError(self._explain(error.rows)) from None
        self.coefficients = tuple(self._basis.coefficients(self._peak.coefficients))
        self._inverse = self._peak.inverse
        # With a coefficient for each row, the fit is exact and any deviance is rounding.
        self.deviance = self._peak.state.deviance if self.df else 0.0
        self.dispersion = self.pearson_dispersion if self._estimated else 1.0
        self.loglik = nan
        if not family.startswith("quasi"):
            self.loglik = self._likelihood.family.loglik(y, self._weights, self.deviance)
        self.std_errors  # noqa: B018 - Robust errors that cannot be found should fail here.

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with only the intercept and any offset."""
        constant = [[1.0] * self.n] * self._matrix.has_intercept
        try:
            return self._likelihood.maximise(constant, self._matrix.offset).state.deviance
        except NoPeak:
            return nan

    @cached_property
    def pearson_residuals(self) -> tuple[float, ...]:
        """Each residual over the standard deviation that it would have with a dispersion of 1."""
        state = self._peak.state
        errors, variances = self._likelihood.family.errors(self.y, state.means, state.linear)
        each = zip(errors, variances, self._weights, strict=True)
        return tuple(e * sqrt(w / v) if v else ratio(e, v) if e else 0.0 for e, v, w in each)

    @cached_property
    def deviance_residuals(self) -> tuple[float, ...]:
        """The square root of each row's part of the deviance, with the sign of its residual."""
        state = self._peak.state
        parts = self._likelihood.family.deviances(self.y, state.means, state.linear)
        each = zip(parts, self._weights, self.pearson_residuals, strict=True)
        return tuple(copysign(sqrt(max(w * part, 0)), r) for part, w, r in each)

    @property
    def pearson_dispersion(self) -> float:
        """Pearson's chi-squared over its degrees of freedom. Well above 1 is overdispersion."""
        return dot(self.pearson_residuals, self.pearson_residuals) / self.df if self.df else nan

    def intervals(
        self, confidence: float = 0.95, *, method: str = "wald"
    ) -> tuple[tuple[float, float], ...]:
        """A confidence interval for each coefficient: Wald's, or by "profile" likelihood."""
        if checks.one_of(method, "method", ("wald", "profile")) == "wald":
            return super().intervals(confidence)
        return tuple(self._profile(j, confidence) for j in range(len(self.names)))

    def interval(
        self, name: str, confidence: float = 0.95, *, method: str = "wald"
    ) -> tuple[float, float]:
        """The confidence interval for one coefficient."""
        if checks.one_of(method, "method", ("wald", "profile")) == "wald":
            return super().interval(name, confidence)
        return self._profile(self._index(name), confidence)

    def summary(self) -> str:
        null_df = self.n - self._matrix.has_intercept
        notes = [
            self._coding,
            ngettext(
                "Deviance {deviance} on {n:,} degree of freedom; null deviance {null_deviance} on "
                "{null_df:,}",
                "Deviance {deviance} on {n:,} degrees of freedom; null deviance {null_deviance} on "
                "{null_df:,}",
                self.df,
                deviance=cell(self.deviance),
                null_deviance=cell(self.null_deviance),
                null_df=null_df,
            ),
            self._describe_spread(),
            "" if isnan(self.loglik) else self._scores(),
        ]
        return self._table(
            gettext("{family}, {link} link", family=gettext(TITLES[self.family]), link=self.link),
            *notes,
        )

    def _describe_spread(self) -> str:
        if self._estimated:
            return gettext(
                "Dispersion {dispersion}, estimated from the Pearson residuals",
                dispersion=cell(self.dispersion),
            )
        if self.family == "negative_binomial":
            if self.theta == inf:
                return gettext("Theta is infinite: the counts vary no more than Poisson counts")
            return gettext(
                "Theta {theta}: the variance is mean + mean² / theta", theta=cell(self.theta)
            )
        if self.family == "binomial" and set(self.y) <= {0, 1}:
            return ""  # Single outcomes cannot show overdispersion.
        return gettext(
            "Dispersion taken as 1; the Pearson residuals give {dispersion}",
            dispersion=cell(self.pearson_dispersion),
        )

    def _maximise(self) -> Peak:
        matrix = self._matrix
        self._basis = self._basis_for(
            None if max(self._weights) == min(self._weights) else self._weights
        )
        peak = self._likelihood.maximise(self._basis.columns, matrix.offset)
        if self.family == "negative_binomial":
            peak = self._fit_theta(peak)
        weights = peak.state.weights
        sizes = (dot(weights, [x * x for x in u]) for u in self._basis.columns)
        if any(size * peak.inverse[j][j] > 100 * MOST_INFLATION for j, size in enumerate(sizes)):
            # The working weights are so unequal that the columns need a basis to suit them.
            self._basis = self._basis_for(weights)
            peak = self._likelihood.maximise(self._basis.columns, matrix.offset, peak.state)
        return peak

    def _basis_for(self, weights: Vector | None) -> Basis:
        solution = self._matrix.solve(([0] * self.n, 1), weights)
        return Basis(self._matrix.columns, weights, solution)

    def _fit_theta(self, peak: Peak) -> Peak:
        """The negative binomial fit, by finding theta and the coefficients in turn."""
        for _ in range(100):
            theta = likeliest_theta(self.y, peak.state.means, self._weights, self.theta)
            if isclose(theta, self.theta, rel_tol=1e-7):
                return peak
            self.theta = theta
            family = glm_families.Poisson(self.link)
            if theta < inf:
                family = glm_families.NegativeBinomial(self.link, theta)
            self._likelihood = Likelihood(family, self.y, self._weights)
            peak = self._likelihood.maximise(self._basis.columns, self._matrix.offset, peak.state)
        raise NoPeak

    def _explain(self, rows: list[int]) -> str:
        """Why the likelihood has no peak, given the rows whose means were heading for a limit."""
        if not rows:
            return gettext(
                "The {family} fit with the {link} link did not converge. Try another link, fewer "
                "terms, or a log of any predictor that has extreme values.",
                family=self.family,
                link=self.link,
            )
        limits = join_or(sorted({f"{self.y[i]:g}" for i in rows}))
        row = self._matrix.frame.rows[rows[0]]
        if self._likelihood.crossable_limits():
            return ngettext(
                "With the {link} link, the likeliest mean is at its limit of {limits} in {n:,} "
                "row, starting with row {row} (counting from 0), where standard errors do not "
                "apply. Use the default link.",
                "With the {link} link, the likeliest mean is at its limit of {limits} in {n:,} "
                "rows, starting with row {row} (counting from 0), where standard errors do not "
                "apply. Use the default link.",
                len(rows),
                link=self.link,
                limits=limits,
                row=row,
            )
        # Name any level that has only such rows, all with the same outcome.
        chosen, constant_levels = set(rows), []
        for node, levels in self._matrix.levels.items():
            for name, (ones, _) in self._matrix.variables.indicators(node, levels).items():
                outcomes = {self.y[i] if i in chosen else None for i, one in enumerate(ones) if one}
                constant_levels += [name] * (len(outcomes) == 1 and None not in outcomes)
        problem = ngettext(
            "The data is separated: the predictors can fit a mean of exactly {limits} in {n:,} "
            "row, starting with row {row} (counting from 0), so the likelihood keeps rising as "
            "some coefficients grow without limit.",
            "The data is separated: the predictors can fit a mean of exactly {limits} in {n:,} "
            "rows, starting with row {row} (counting from 0), so the likelihood keeps rising as "
            "some coefficients grow without limit.",
            len(rows),
            limits=limits,
            row=row,
        )
        if constant_levels:
            problem += " " + gettext(
                "The outcome never varies in {levels}.", levels=", ".join(constant_levels[:8])
            )
        return " ".join(
            [problem, gettext("Merge levels, leave out a term or those rows, or add data.")]
        )

    def _profile(self, j: int, confidence: float) -> tuple[float, float]:
        """The values of coefficient j that a likelihood-ratio test does not reject."""
        if self._robust:
            raise StatsError(
                gettext("A profile trusts the model's variance. Use Wald's robust interval.")
            )
        ((_, quantile),) = fitted.intervals([0], [1], confidence, self._test_df)
        matrix, estimate, error = self._matrix, self.coefficients[j], self.std_errors[j]
        held, others = rounded(matrix.columns[j]), matrix.columns[:j] + matrix.columns[j + 1 :]
        columns: Matrix = []
        if others:
            solution = solve(others, ([0] * self.n, 1), [0] * len(others), (), False)
            columns = Basis(others, None, solution).columns

        def excess(value: float) -> float:
            offset = add_scaled(matrix.offset, held, value)
            try:
                state = self._likelihood.maximise(columns, offset, self._peak.state).state
            except NoPeak:
                return inf
            return sqrt(max(state.deviance - self.deviance, 0) / self.dispersion) - quantile

        if not error:
            return estimate, estimate
        low, high = (find_root(excess, estimate, sign * quantile * error, 12) for sign in (-1, 1))
        if any(abs(end) < inf and not abs(excess(end)) < 1e-4 for end in (low, high)):
            raise StatsError(
                gettext(
                    "The profile of {value} cannot be followed to the end of its interval. Use "
                    'method="wald", or the default link.',
                    value=self.names[j],
                )
            )
        return low, high

    def _parameter_count(self) -> float:
        if isnan(self.loglik):
            raise StatsError(
                gettext(
                    "{family} has no likelihood, and so no AIC or BIC. Use anova.",
                    family=self.family,
                )
            )
        return len(self.names) + (self._estimated or self.family == "negative_binomial")

    def _linear(self, columns: list[Column], offset: Vector) -> list[float]:
        if columns is self._matrix.columns:
            return list(self._peak.state.linear)
        rows = list(zip(*self._basis.of(columns), strict=True))
        return add_scaled(offset, times(rows, self._peak.coefficients), 1)

    def _means(self, linear: list[float]) -> list[float]:
        family = self._likelihood.family
        means = list(map(family.link.mean, linear))
        for eta, mean in zip(linear, means, strict=True):
            if not family.low <= mean <= family.high or mean == -inf:
                raise StatsError(
                    gettext(
                        "The linear predictor is {eta:g}, which the {link} link turns into an "
                        "impossible mean. Stay nearer the data, or change the link.",
                        eta=eta,
                        link=self.link,
                    )
                )
        return means

    def _mean_range(self, ends: tuple[float, float]) -> tuple[float, float]:
        family = self._likelihood.family
        low, high = map(family.link.mean, ends)
        if self.link == "inverse":  # The mean falls as η rises, from infinity at 0.
            low, high = high, abs(low)
        return max(low, family.low), min(high, family.high)

    def _working_weights(self) -> Vector:
        return self._peak.state.weights

    def _pearson_residuals(self) -> Vector:
        return self.pearson_residuals

    def _scores_by_row(self) -> Vector:
        return self._peak.state.scores()

    def _is_weighted(self) -> bool:
        return super()._is_weighted() or self._matrix.formula.response.calls("cbind")

    def _draw(self, rng: Random, means: Vector, weights: Vector, dispersion: float) -> list[Any]:
        if isnan(self.loglik):
            raise StatsError(
                gettext(
                    "{family} gives a mean and a variance, but no distribution to simulate. For "
                    'overdispersed counts, use family="negative_binomial".',
                    family=self.family,
                )
            )
        draw = self._likelihood.family.draw
        return [draw(rng, mean, w, dispersion) for mean, w in zip(means, weights, strict=True)]
