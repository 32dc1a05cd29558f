"""The profile likelihood of a parameter: the best that the others can do for each of its values.

It gives intervals that follow the likelihood's shape, and tells a peak from a plateau.
"""

from math import inf, isclose, isnan, log, log1p, sqrt

from pycore.language import N_, gettext

from ..numerics.linalg import Vector
from ..numerics.optimise import Point, Search
from ..support import checks
from ..support.checks import StatsError, show
from . import boundaries

NEVER_FALLS = {
    -1: N_("It never falls as {name} goes down."),
    1: N_("It never falls as {name} goes up."),
}
LARGE_SAMPLE = 1000  # From this size, Student's interval is nearly the chi-squared one.


class Profile:
    """The profile of parameter i, about the peak that a search has found."""

    def __init__(self, peak: Search, i: int) -> None:
        self.peak, self.i, self.name = peak, i, peak.names[i]
        self.others = [j for j in range(len(peak.x)) if j != i]
        self.path = {peak.x[i]: peak.x}  # The best point for each value tried so far.

    def drop_at(self, value: float) -> float:
        """How far below the peak the log-likelihood must be, with the parameter at this value."""
        peak, i = self.peak, self.i

        def joined(rest: Vector) -> Point:
            return [*rest[:i], value, *rest[i:]]

        start = max((joined(guess) for guess in self.guesses(value)), key=peak.value_at)
        if (best := peak.value_at(start)) == -inf:
            return inf
        if self.others:
            search = Search(
                lambda rest: peak.function(joined(rest)),
                [start[j] for j in self.others],
                [peak.bounds[j] for j in self.others],
                [peak.names[j] for j in self.others],
            )
            search.refine()
            start, best = joined(search.x), search.best
        self.path[value] = start
        return peak.best - best

    def higher_point(self, margin: float) -> Point | None:
        """The best point tried, if it is above the peak by more than a margin."""
        best = max(self.path.values(), key=self.peak.value_at)
        return best if self.peak.value_at(best) > self.peak.best + margin else None

    def guesses(self, value: float) -> list[Point]:
        """Starts for the other parameters, from their best values at the nearest points tried."""
        nearest, *rest = sorted(self.path, key=lambda tried: abs(tried - value))
        last, shift = self.path[nearest], value - nearest
        points = [last]
        if rest:
            share = shift / (rest[0] - nearest)
            points.append(self.peak.between(last, self.path[rest[0]], share)[1])
        if self.peak.value_at(moved(last, self.i, value)) == -inf:  # Try moving another as well.
            points += [moved(last, j, last[j] + s * shift) for j in self.others for s in (2, -2)]
        return [[point[j] for j in self.others] for point in points]

    def limit(self, side: int, drop: float, step: float) -> tuple[float, bool]:
        """Where, on one side, the profile has fallen by `drop`; or else where its range ends.

        The second result is False if the range ended first.
        """
        low, high = self.peak.bounds[self.i]
        # The square root of the drop is nearly linear in the parameter, so the search uses that.
        inner, below = self.peak.x[self.i], -sqrt(drop)

        def excess(value: float) -> float:
            return sqrt(max(self.drop_at(value), 0)) - sqrt(drop)

        for growth in range(2, 27):
            if (outer := min(max(inner + side * step, low), high)) == inner in (low, high):
                return inner, False
            if (above := excess(outer)) >= 0:
                break
            inner, below, step = outer, above, growth * step
        else:
            return side * inf, False
        previous = 0.0
        for _ in range(60):  # False position (the Illinois method), or bisection at a boundary.
            value = inner + (below / (below - above) or 0.5) * (outer - inner)
            if value in (inner, outer):
                break
            if abs(found := excess(value)) < 1e-7 * sqrt(drop):
                return value, True
            shrink = 0.5 if found * previous > 0 else 1
            if found < 0:
                inner, below, above = value, found, above * shrink
            else:
                outer, above, below = value, found, below * shrink
            previous = found
        return inner, above < inf

    def check_boundary(self, point: Point, side: int, step: float) -> bool:
        """Whether the parameter's range ends within a step of a point. An underflow is an error."""
        peak, i = self.peak, self.i
        low, high = peak.bounds[i]
        beyond = min(max(point[i] + side * step, low), high)
        if peak.value_at(moved(point, i, beyond)) > -inf:
            return beyond in (low, high)
        curve = boundaries.along_axis(peak.function, point, i)
        boundaries.check_boundary(
            lambda x: curve(x) if low <= x <= high else -inf, point[i], beyond, peak.best, self.name
        )
        return True

    def check_corner(self) -> Point | None:
        """Check that a peak with no curvature is a corner or a true boundary, and not a plateau.

        If the search has only stalled against a slanting boundary, return a higher point.
        """
        peak, width = self.peak, self.peak.width(self.i)
        limits = {side: self.limit(side, peak.small_drop, 2 * width) for side in (-1, 1)}
        if higher := self.higher_point(1e3 * peak.tolerance):
            return higher
        span = limits[1][0] - limits[-1][0]
        for side, (end, falls) in limits.items():
            distance = abs(end - peak.x[self.i])
            if (
                distance > 1e9 * max(width, *map(abs, peak.x))  # Only rounding made it fall.
                or (not falls and distance >= span / 100 > 0)
                or (width > span / 100 and self.is_level_up_to_boundary(side * width))
            ):
                raise peak.no_peak(gettext(NEVER_FALLS[side], name=self.name))
            # Just short of an underflow the function is jagged, and a search can stop there.
            step = width
            while (
                0 < -peak.change({self.i: side * step}) < boundaries.NEGLIGIBLE
                and step < 1e6 * width
            ):
                step *= 2
            self.check_boundary(peak.x, side, step)
        return None

    def is_level_up_to_boundary(self, step: float) -> bool:
        """Whether the function ends within a step of the peak, without having begun to fall."""
        change, i = self.peak.change, self.i
        return change({i: step}) == -inf and change({i: step / 4}) > -10 * self.peak.tolerance

    def implied_size(self, error: float) -> int | None:
        """The size of the sample, if it can be read from the shape of the profile.

        With normal errors of unknown sd, the profile of a mean or a slope is `student_drop` for
        some n. This finds that n, or gives None if the profile has another shape.
        """
        if isnan(error) or not self.others:
            return None
        centre = self.peak.x[self.i]
        fall, sizes = self.drop_at(centre + 2 * error), range(len(self.peak.x), LARGE_SAMPLE)
        n = min(sizes, key=lambda n: abs(student_drop(2, n) - fall))
        falls = ((self.drop_at(centre + z * error), student_drop(z, n)) for z in (2, -2, 1))
        return n if all(isclose(*pair, rel_tol=1e-4) for pair in falls) else None

    def interval(self, error: float, confidence: float, n: int | None) -> tuple[float, float]:
        """The values that a likelihood-ratio test does not reject."""
        peak, width = self.peak, self.peak.width(self.i)
        drop = critical_drop(confidence, n, len(peak.x))
        if isnan(error) and any(self.check_boundary(peak.x, side, width / 10) for side in (-1, 1)):
            # At a boundary the drop has an exponential distribution, exactly so for a uniform.
            drop = -log(1 - confidence)
        step = sqrt(2 * drop) * (30 * width if isnan(error) else error)
        ends = []
        for side in -1, 1:
            end, falls = self.limit(side, drop, step)
            if not falls and end in self.path:
                self.check_boundary(self.path[end], side, step)
            ends.append(end if abs(end) > 1e-15 * step else 0.0)
        if higher := self.higher_point(peak.small_drop):
            where = show(dict(zip(peak.names, higher, strict=True)))
            raise StatsError(
                gettext(
                    "loglik is higher at {where} than at the peak that was found. Start there, or "
                    "set bounds that rule it out.",
                    where=where,
                )
            )
        return ends[0], ends[1]


def student_drop(z: float, n: int) -> float:
    """The fall in the profile of a normal mean, z standard errors from its peak."""
    return n / 2 * log1p(z * z / n)


def critical_drop(confidence: float, n: int | None, k: int) -> float:
    """How far a profile falls at the ends of an interval, for n cases and k parameters.

    With no n it is the large-sample value. Otherwise it is the value that is exact for a
    coefficient of a normal linear model, which also suits other models better.
    """
    from ..distributions import chi2, t

    if n is None:
        return float(chi2(1).ppf(confidence)) / 2
    df = max(n - k + 1, 1)
    return student_drop(t(df).interval(confidence)[1] * sqrt(n / df), n)


def moved(point: Point, i: int, value: float) -> Point:
    """A point with one coordinate replaced."""
    return [*point[:i], value, *point[i + 1 :]]


@checks.ignoring_warnings()
def find_peak(search: Search) -> list[float]:
    """Run a search, check any peak that has no curvature, and give the standard errors."""
    for _ in range(10):
        search.run()
        search.try_distant_points()
        errors = search.std_errors()
        corners = (Profile(search, i) for i, error in enumerate(errors) if isnan(error))
        for profile in corners:
            if higher := profile.check_corner():
                break
        else:
            return errors
        search.x, search.best = higher, search.value_at(higher)
    raise search.no_peak(gettext("It was still rising along an edge when the search gave up."))


@checks.ignoring_warnings()
def intervals(
    peak: Search, errors: Vector, n: int | None, confidence: float
) -> list[tuple[float, float]]:
    """The profile-likelihood interval of each parameter, from a sample of n."""
    if abs(peak.value_at(peak.x) - peak.best) > 1e3 * peak.tolerance:
        raise StatsError(
            gettext(
                "loglik no longer gives the value that it gave in the fit, so its data has "
                "changed. Ask for the intervals before changing the data, or fit again."
            )
        )
    profiles = [(Profile(peak, i), error) for i, error in enumerate(errors)]
    n = n or next(filter(None, (profile.implied_size(error) for profile, error in profiles)), None)
    return [profile.interval(error, confidence, n) for profile, error in profiles]
