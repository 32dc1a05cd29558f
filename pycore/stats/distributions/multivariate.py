"""The normal distribution in several dimensions."""

from collections.abc import Mapping
from math import exp, log, sqrt
from typing import Any

from pycore.language import gettext

from ..numerics import linalg
from ..numerics.linalg import dot
from ..numerics.special import LOG_ROOT_2PI
from ..support import checks, elementwise
from ..support.checks import Seed, StatsError
from .continuous import norm
from .family import frozen_or_not


class multivariate_normal:
    """The normal distribution with a list of means and a covariance matrix.

    As in SciPy, cov may also be one variance for all, or a list of variances. A point is a list
    of coordinates; in an array of points, they run along the last axis.

    >>> joint = multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]])
    >>> round(joint.pdf([0, 0]), 4)
    0.1989
    >>> joint.marginal(1)
    norm(loc=0, scale=1)
    >>> joint.conditional({0: 2})
    norm(loc=1.2, scale=0.8)
    """

    def __init__(self, mean: Any = None, cov: Any = 1) -> None:
        self._arrays = elementwise.is_array(mean) or elementwise.is_array(cov)
        given = checks.items(cov, "cov") if checks.is_many(cov) else None
        if mean is None:
            mean = [0] * len(given or [cov])
        self._mean = checks.numbers(mean if checks.is_many(mean) else [mean], "mean")
        self.dim = len(self._mean)
        matrix = given or [cov] * self.dim
        if not checks.is_many(matrix[0]):
            variances = checks.numbers(matrix, "cov")
            unit = linalg.identity(len(variances))
            matrix = [[v * x for x in row] for v, row in zip(variances, unit, strict=True)]
        checks.same_length(self._mean, matrix, "mean", "cov")
        self._cov, self._lower = linalg.covariance(matrix, "cov")
        # Multiplying by this matrix turns the variables into independent standard normals.
        self._whiten = linalg.invert_lower(self._lower)
        self._log_peak = -sum(log(row[i]) + LOG_ROOT_2PI for i, row in enumerate(self._lower))

    def __repr__(self) -> str:
        return f"multivariate_normal(mean={self._mean}, cov={self._cov})"

    def _in_kind(self, values: list[Any]) -> Any:
        return elementwise.numpy().array(values) if self._arrays else values

    @property
    def mean(self) -> Any:
        """The mean of each variable."""
        return self._in_kind(list(self._mean))

    @property
    def cov(self) -> Any:
        """The covariance matrix."""
        return self._in_kind([list(row) for row in self._cov])

    @frozen_or_not
    def logpdf(self, x: Any) -> Any:
        """The log of the density at a point, or at each of many."""
        if elementwise.is_array(x):
            np = elementwise.numpy()
            points = np.atleast_1d(np.asarray(x, dtype=float))
            if self.dim == 1 and points.shape[-1] != 1:
                points = points[..., None]
            if (length := points.shape[-1]) != self.dim:
                checks.same_length(range(length), self._mean, gettext("The last axis of x"), "mean")
            z = (points - self._mean) @ np.array(self._whiten).T
            return (self._log_peak - (z * z).sum(axis=-1) / 2).squeeze()[()]
        entries = checks.items(x, "x") if checks.is_many(x) else [x]
        if checks.is_many(entries[0]) or (self.dim == 1 and len(entries) > 1):
            return [self.logpdf(entry) for entry in entries]
        checks.same_length(entries, self._mean, "x", "mean")
        offset = linalg.difference(checks.numbers(entries, "x"), self._mean)
        z = [dot(row, offset) for row in self._whiten]
        return self._log_peak - dot(z, z) / 2

    @frozen_or_not
    def pdf(self, x: Any) -> Any:
        """The density at a point, or at each of many."""
        logs = self.logpdf(x)
        if elementwise.is_array(logs):
            return elementwise.numpy().exp(logs)
        return elementwise.apply(exp, logs)

    @frozen_or_not
    def rvs(self, size: Any = None, random_state: Seed = None, seed: Seed = None) -> Any:
        """One random point, or `size` of them. `seed` is another name for `random_state`."""
        source = seed if random_state is None else random_state
        rng = checks.generator(source)

        def draw() -> list[float]:
            z = [rng.gauss(0, 1) for _ in self._mean]
            return [m + dot(row, z) for m, row in zip(self._mean, self._lower, strict=True)]

        draws = elementwise.fill(elementwise.shape_of(size), draw)
        if self._arrays or checks.is_numpy_generator(source):
            return elementwise.numpy().array(draws).squeeze()[()]
        return draws

    def marginal(self, indices: Any) -> Any:
        """The distribution of some of the variables, whatever the others do.

        One index gives a norm, and a list gives a multivariate_normal.
        """
        if not checks.is_many(indices):
            (i,) = self._indices([indices])
            return norm(self._mean[i], sqrt(self._cov[i][i]))
        kept = self._indices(indices)
        mean = self._in_kind([self._mean[i] for i in kept])
        return multivariate_normal(mean, [[self._cov[i][j] for j in kept] for i in kept])

    def conditional(self, known: Mapping[int, float]) -> Any:
        """The distribution of the other variables, given {index: value} for some.

        It is a norm if one variable is left, and otherwise a multivariate_normal.
        """
        if not isinstance(known, Mapping) or not 0 < len(known) < self.dim:
            raise StatsError(
                gettext(
                    "known is {known}. Give a dict such as {{0: 1.5}}, with values for some but "
                    "not all of the {dim} variables.",
                    known=checks.show(known),
                    dim=self.dim,
                )
            )
        given = self._indices(list(known))
        rest = [i for i in range(self.dim) if i not in given]
        # With the known variables first, X = mean + L·Z fixes the first Zs and frees the others.
        joint, n = self.marginal(given + rest), len(given)
        offset = [checks.number(known[i], f"known[{i}]") - self._mean[i] for i in given]
        z = [dot(row[:n], offset) for row in joint._whiten[:n]]
        rows = joint._lower[n:]
        mean = [self._mean[i] + dot(row[:n], z) for i, row in zip(rest, rows, strict=True)]
        cov = [[dot(u[n:], v[n:]) for v in rows] for u in rows]
        result = multivariate_normal(self._in_kind(mean), cov)
        return result if len(rest) > 1 else result.marginal(0)

    def _indices(self, indices: Any) -> list[int]:
        found = [
            checks.whole(i, "index", most=self.dim - 1) for i in checks.items(indices, "indices")
        ]
        if len(set(found)) < len(found):
            raise StatsError(
                gettext("indices is {found}. Name each variable only once.", found=found)
            )
        return found
