"""Mixtures of normals, fitted by expectation-maximisation (EM), and k-means.

The data is a list of numbers, or rows or named columns for several dimensions. EM itself is
in the module `em`, and k-means in `clusters`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import exp, log, sqrt
from types import MappingProxyType
from typing import Any, NamedTuple

from pycore.language import gettext, grouped, ngettext

from .clusters import Clusters, check_groups, kmeans, kmeans_step, nearest
from .em import Component, Sample, State, e_step, em_step, m_step
from .fitting import em_restarts
from .numerics import linalg
from .numerics.linalg import Matrix
from .support import checks
from .support.checks import Data, Seed, StatsError
from .support.design import Design, by_name, default_names, read_named
from .support.elementwise import like
from .support.fitted import Fitted
from .support.summary import Result, table

__all__ = ["Choice", "Clusters", "Mixture", "Round", "choose_k", "em", "fit", "kmeans"]
PLAIN = (em_step, e_step, m_step, kmeans_step, nearest)

MOST_ROUNDS = 100_000


class Round(NamedTuple):
    """A mixture as it stood after one round of EM.

    >>> start = em([1, 2, 3, 7, 8, 9], [0.5, 0.5], [0, 5], [2, 2]).rounds[0]
    >>> round(start.loglik, 2)
    -17.58
    """

    weights: tuple[float, ...]
    means: tuple[Any, ...]
    sds: tuple[Any, ...]
    covariances: tuple[Any, ...]
    loglik: float


class Standardisation:
    """The mean and sd of each column, for going to standard units and back."""

    def __init__(self, columns: Matrix, names: tuple[str, ...]) -> None:
        self.names = names
        self.means, self.sds = zip(*[linalg.mean_and_sd(c) for c in columns], strict=True)
        if 0 in self.sds:
            j = self.sds.index(0)
            if len(columns) > 1:
                raise StatsError(
                    gettext(
                        "Every value in column {column} is {value}. Give data that varies.",
                        column=j,
                        value=self.means[j],
                    )
                )
            raise StatsError(
                gettext("Every value is {value}. Give data that varies.", value=self.means[j])
            )
        self.log_jacobian = sum(log(sd) for sd in self.sds)

    def standardise(self, columns: Matrix) -> list[list[float]]:
        """Columns in standard units."""
        each = zip(columns, self.means, self.sds, strict=True)
        return [[(x - mean) / sd for x in column] for column, mean, sd in each]

    def restore(self, components: list[Component], loglik: float) -> Round:
        """Components in the data's own units: numbers in one dimension, tuples in several."""
        axes, described = list(enumerate(self.sds)), []
        for c in components:
            mean = tuple(self.means[i] + unit * c.mean[i] for i, unit in axes)
            sd = tuple(unit * sqrt(c.cov[i][i]) for i, unit in axes)
            cov = tuple(tuple(u * v * c.cov[i][j] for j, v in axes) for i, u in axes)
            described.append((mean, sd, cov) if len(axes) > 1 else (mean[0], sd[0], cov[0][0]))
        means, sds, covariances = zip(*described, strict=True)
        return Round(tuple(c.weight for c in components), means, sds, covariances, loglik)


@dataclass(frozen=True, repr=False)
class Mixture(Fitted):
    """A mixture of normals, and the rounds of EM that led to it.

    `history` is the log-likelihood at the start and after each round. `floored` says that a
    component collapsed onto a point, and was held at a millionth of the data's sd.

    >>> model = fit([1.0, 1.4, 2.0, 2.2, 3.0, 6.5, 7.0, 8.1, 8.4, 9.0], 2)
    >>> [round(share, 2) for share in model.responsibilities(4.5)]
    [0.43, 0.57]
    >>> model.predict([2, 7])
    [0, 1]
    """

    weights: tuple[float, ...]
    means: tuple[Any, ...]
    sds: tuple[Any, ...]
    covariances: tuple[Any, ...]
    loglik: float
    history: tuple[float, ...]
    converged: bool
    floored: bool
    n: int
    _units: Standardisation = field(compare=False)
    _path: list[list[Component]] = field(compare=False)

    @cached_property
    def rounds(self) -> tuple[Round, ...]:
        """The mixture at the start and after each round."""
        rounds = zip(self._path, self.history, strict=True)
        return tuple(self._units.restore(components, loglik) for components, loglik in rounds)

    def pdf(self, x: Any) -> Any:
        """The mixture's density at a point, or at each of a list of them."""
        return self._at(x, lambda _, log_density: exp(log_density - self._units.log_jacobian))

    def responsibilities(self, x: Any) -> Any:
        """The probability that a point came from each component; or that, for each of a list."""
        return self._at(x, lambda shares, _: shares)

    def predict(self, x: Any) -> Any:
        """The likeliest component for a point, or for each of a list of them."""
        return self._at(x, lambda shares, _: shares.index(max(shares)))

    def summary(self) -> str:
        k, rounds = len(self.weights), len(self.history) - 1
        state = ngettext("converged after {n:,} round", "converged after {n:,} rounds", rounds)
        if not self.converged:
            state = ngettext(
                "NOT CONVERGED after {n:,} round", "NOT CONVERGED after {n:,} rounds", rounds
            )
        name = ngettext("Mixture of {n:,} normal", "Mixture of {n:,} normals", k)
        header = gettext("component"), gettext("weight"), gettext("mean"), gettext("sd")
        rows = zip(range(k), self.weights, self.means, self.sds, strict=True)
        warning = gettext("A component has COLLAPSED, so the log-likelihood is no guide.")
        notes = self._scores(), warning if self.floored else ""
        return table(f"{name}, n = {grouped(self.n)}, {state}", header, rows, *notes)

    def _parameter_count(self) -> float:
        d = len(self._units.sds)
        return len(self.weights) * (1 + d + d * (d + 1) // 2) - 1

    def _simulate(self, seed: Seed) -> list[Any]:
        from .distributions import multivariate_normal, norm

        rng = checks.generator(seed)
        several = isinstance(self.means[0], tuple)
        components: list[Any] = [
            multivariate_normal(mean, cov) if several else norm(mean, sd)
            for mean, sd, cov in zip(self.means, self.sds, self.covariances, strict=True)
        ]
        return [each.rvs(seed=rng) for each in rng.choices(components, self.weights, k=self.n)]

    def _at(self, x: Any, answer: Callable[[tuple[float, ...], float], Any]) -> Any:
        points, single = Design(self._units.names, False).cases(x)
        columns = list(zip(*points, strict=True)) or [()] * len(self._units.sds)
        shares, logs = e_step(self._units.standardise(columns), self._path[-1])
        by_point = zip(zip(*shares, strict=True), logs, strict=True)
        answers = [answer(point_shares, log_density) for point_shares, log_density in by_point]
        return answers[0] if single else like(x, answers)


def fit(
    data: Data, k: int, *, seed: Seed = 0, restarts: int = 8, max_rounds: int = 2000
) -> Mixture:
    """The likeliest mixture of k normals from `restarts` starts, in order of mean.

    A fit in which no component collapses is preferred to any in which one does.

    >>> data = norm.rvs(2, 0.4, size=120, seed=1) + norm.rvs(4.3, 0.5, size=180, seed=2)
    >>> model = fit(data, 2)
    >>> [round(mean, 1) for mean in model.means], [round(w, 1) for w in model.weights]
    ([2.0, 4.3], [0.4, 0.6])
    """
    units, sample = prepare(data)
    k = check_groups(sample.points, k)
    restarts = checks.whole(restarts, "restarts", 1)
    max_rounds = checks.whole(max_rounds, "max_rounds", 1, MOST_ROUNDS)
    states = em_restarts.best_run(sample, k, checks.generator(seed), restarts, max_rounds)
    order = sorted(range(k), key=lambda j: list(states[-1].components[j].mean))
    return as_mixture(units, sample, states, order, converged=True)


def em(data: Data, weights: Data, means: Data, sds: Data, *, rounds: int = 20) -> Mixture:
    """The mixture after exactly that many plain rounds of EM from your start, in your order.

    For data in rows, give a covariance matrix for each component in place of its sd.

    >>> em([1, 2, 3, 7, 8, 9], weights=[0.5, 0.5], means=[0, 5], sds=[2, 2], rounds=1)
    Mixture of 2 normals, n = 6, NOT CONVERGED after 1 round
    component    weight     mean        sd
    0          0.311993  1.73709  0.809868
    1          0.688007  6.47964   2.59529
    log-likelihood -13.7813, AIC 37.5627, BIC 36.5215
    """
    units, sample = prepare(data)
    states = [sample.evaluate(read_start(units, weights, means, sds))]
    for _ in range(checks.whole(rounds, "rounds", most=MOST_ROUNDS)):
        states.append(sample.evaluate(states[-1].updated))
    converged = len(states) > 1 and states[-1].loglik - states[-2].loglik < 1e-10 * sample.n
    return as_mixture(units, sample, states, list(range(len(states[0].components))), converged)


@dataclass(frozen=True, repr=False)
class Choice(Result):
    """Mixtures with several numbers of components, and the one that BIC prefers.

    >>> choose_k(norm.rvs(size=100, seed=1), [1, 2]).k
    1
    """

    k: int
    best: Mixture
    fits: Mapping[int, Mixture]
    bics: Mapping[int, float]

    def summary(self) -> str:
        notes = {k: gettext("collapsed") for k, model in self.fits.items() if model.floored}
        notes[self.k] = gettext("best")
        rows = [(k, model.loglik, model.bic, notes.get(k, "")) for k, model in self.fits.items()]
        return table(
            gettext("BIC prefers k = {k}", k=self.k),
            ("k", gettext("log-likelihood"), "BIC", ""),
            rows,
        )


def choose_k(data: Data, ks: Data = (1, 2, 3, 4), *, seed: Seed = 0) -> Choice:
    """Fit each number of components, and choose the lowest BIC among fits that do not collapse.

    >>> data = norm.rvs(0, 1, size=60, seed=1) + norm.rvs(6, 1, size=60, seed=2)
    >>> choose_k(data, [1, 2, 3]).k
    2
    """
    entries = by_name(data) or checks.items(data, "data")
    fits = {k: fit(entries, k, seed=seed) for k in checks.items(ks, "ks")}
    k = min(fits, key=lambda k: (fits[k].floored, fits[k].bic))
    bics = {k: model.bic for k, model in fits.items()}
    return Choice(k, fits[k], MappingProxyType(fits), MappingProxyType(bics))


def prepare(data: Data) -> tuple[Standardisation, Sample]:
    """The data's units, and the data in standard ones."""
    named = by_name(data)
    columns = read_named(named) if named else checks.columns(data, "data")
    checks.whole(len(columns), gettext("The length of each row"), 1, 100)
    units = Standardisation(columns, tuple(named or default_names(len(columns))))
    return units, Sample(units.standardise(columns))


def read_start(units: Standardisation, weights: Data, means: Data, sds: Data) -> list[Component]:
    """A caller's start as components in standard units."""
    shares = [
        checks.positive(w, f"weights[{j}]") for j, w in enumerate(checks.items(weights, "weights"))
    ]
    checks.sums_to_one(shares, "weights")
    columns, spreads = checks.columns(means, "means"), checks.items(sds, "sds")
    checks.same_length(columns, units.sds, "means[0]", "data[0]")
    checks.same_length(shares, columns[0], "weights", "means")
    checks.same_length(shares, spreads, "weights", "sds")
    components, axes = [], list(enumerate(units.sds))
    for j, mean in enumerate(zip(*units.standardise(columns), strict=True)):
        if len(axes) == 1:
            cov = [[(checks.positive(spreads[j], f"sds[{j}]") / units.sds[0]) ** 2]]
        else:
            given, _ = linalg.covariance(spreads[j], f"sds[{j}]")
            checks.same_length(given, axes, f"sds[{j}]", "data[0]")
            cov = [[given[row][column] / (u * v) for column, v in axes] for row, u in axes]
        components.append(Component(shares[j], mean, cov))
    return components


def as_mixture(
    units: Standardisation, sample: Sample, states: list[State], order: list[int], converged: bool
) -> Mixture:
    """The result of some rounds, with the components in that order."""
    path = [[state.components[j] for j in order] for state in states]
    history = tuple(state.loglik - sample.n * units.log_jacobian for state in states)
    floored = any(component.floored for component in path[-1])
    last = units.restore(path[-1], history[-1])
    return Mixture(*last, history, converged, floored, sample.n, units, path)
