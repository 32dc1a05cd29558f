"""Find the peak of a function of several bounded numbers, and the curvature there.

The simplex method of Nelder and Mead needs no slopes, so it copes with jumps and corners.
Newton's method then finds the last digits, and its curvature gives the standard errors.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import combinations
from math import fsum, inf, isnan, nan, sqrt

from pycore.language import N_, gettext

from ..support import checks
from ..support.checks import StatsError, show
from .linalg import Vector, add_scaled, dot, identity, invert_positive, times

Point = list[float]


class Search:
    """A search for the maximum of `function` within `bounds`. Undefined counts as -inf."""

    def __init__(
        self,
        function: Callable[[Vector], float],
        start: Point,
        bounds: Sequence[tuple[float, float]],
        names: Sequence[str],
    ) -> None:
        self.function, self.bounds, self.names = function, bounds, names
        self.x, self.best = start, checks.log_value(function, start)

    def run(self) -> None:
        """Move x to the peak."""
        for _ in range(50):
            before = self.best
            self.simplex()
            while self.newton():
                pass
            self.coordinate_search()
            if self.best - before <= 10 * self.tolerance:
                return
        raise self.no_peak(gettext("It was still rising when the search gave up."))

    def distant_improvement(self) -> Point | None:
        """The highest of some points far along each axis, if it is higher than x."""
        widths = [self.width(i) for i in range(len(self.x))]
        points = [
            add_scaled(self.x, axis, side * width * 1.4**power)
            for axis, width in zip(identity(len(self.x)), widths, strict=True)
            for side in (-1, 1)
            for power in range(10, 25)  # From about one standard error to a hundred or more.
            if width < inf
        ]
        value, point = max(((self.value_at(x), x) for x in points), default=(-inf, self.x))
        return point if value > self.best + self.small_drop else None

    def try_distant_points(self) -> None:
        """Move from this peak to a higher one, if a distant point on an axis leads to one.

        A rise with no peak is ignored: a formula may do anything outside its parameter's range.
        """
        with suppress(StatsError):
            while point := self.distant_improvement():
                other = Search(self.function, point, self.bounds, self.names)
                other.run()
                if any(map(isnan, other.std_errors())):
                    return
                self.x, self.best = other.x, other.best

    def refine(self) -> None:
        """Move x to the peak from close by, where Newton's method alone is usually enough."""
        while self.newton():
            pass
        smooth, slopes, curvature = self.derivatives()
        inverse = invert_positive(curvature) if len(smooth) == len(self.x) else None
        if not inverse or dot(slopes, times(inverse, slopes)) > 1e3 * self.tolerance:
            self.run()

    @property
    def tolerance(self) -> float:
        """A gain too small to pursue."""
        return 1e-12 * (1 + abs(self.best))

    @property
    def small_drop(self) -> float:
        """A fall from the best value that is slight, and yet far above rounding error."""
        return max(1e-3, 1e-9 * abs(self.best))

    def no_peak(self, reason: str) -> StatsError:
        """The error for a search with no answer. `reason` is a sentence."""
        where = show(dict(zip(self.names, self.x, strict=True)))
        return StatsError(
            gettext(
                "loglik has no single peak near {point}. {reason} Check that it is a "
                "log-likelihood and that the data can settle every parameter (separated classes "
                "cannot settle a logistic slope), or set bounds.",
                point=where,
                reason=reason,
            )
        )

    def value_at(self, x: Vector) -> float:
        """The function, or -inf outside the bounds."""
        if not all(low <= v <= high for v, (low, high) in zip(x, self.bounds, strict=True)):
            return -inf
        if (value := checks.log_value(self.function, x)) == inf or max(map(abs, x)) > 1e150:
            raise self.no_peak(gettext("It rises without limit."))
        return value

    def change(self, moves: dict[int, float]) -> float:
        """How much higher the function is after moving some coordinates of x."""
        return self.value_at([v + moves.get(i, 0) for i, v in enumerate(self.x)]) - self.best

    def between(self, a: Vector, b: Vector, share: float) -> tuple[float, Point]:
        """The value and place that share of the way from a to b, held within the bounds."""
        point = [
            min(max(u + share * (v - u), low), high)
            for u, v, (low, high) in zip(a, b, self.bounds, strict=True)
        ]
        return self.value_at(point), point

    def width(self, i: int) -> float:
        """A step in coordinate i that changes the function by about `small_drop`, or else inf."""

        def least_change(step: float) -> float:
            return min(abs(self.change({i: step})), abs(self.change({i: -step})))

        step = first = 1e-3 * abs(self.x[i]) or 1e-3
        while least_change(step) < self.small_drop:
            step *= 4
            if step > 1e30 * max(first, 1):
                return inf
        while least_change(step / 2) >= self.small_drop:
            step /= 2
        return step

    def simplex(self) -> None:
        """Run the Nelder-Mead method from x, until the corners of the simplex have equal values."""
        corners = [(self.best, self.x)]
        for i, axis in enumerate(identity(len(self.x))):
            step = 10 * width if (width := self.width(i)) < inf else abs(self.x[i]) or 1
            ahead = [v + step * a for v, a in zip(self.x, axis, strict=True)]
            sides = (self.between(self.x, ahead, share) for share in (1, -1))
            corners.append(max((side for side in sides if side[1] != self.x), default=corners[0]))
        for _ in range(200 * len(self.x)):
            corners.sort(reverse=True)
            (self.best, self.x), (lowest, worst) = corners[0], corners[-1]
            if self.best - lowest <= self.tolerance:
                return
            others = [point for _, point in corners[:-1]]
            centre = [fsum(values) / len(others) for values in zip(*others, strict=True)]
            new = self.between(worst, centre, 2)
            if new[0] > self.best:
                new = max(new, self.between(worst, centre, 3))
            elif new[0] <= corners[-2][0]:
                new = self.between(worst, centre, 1.5 if new[0] > lowest else 0.5)
            if new[0] > lowest:
                corners[-1] = new
            else:
                corners[1:] = [self.between(self.x, point, 0.5) for _, point in corners[1:]]

    def coordinate_search(self) -> None:
        """Search along each axis in ever smaller steps, since a simplex can stall at a bound."""
        for i in range(len(self.x)):
            if (width := self.width(i)) == inf:
                continue
            for halvings in range(45):
                step = width / 2**halvings
                gain, move = max((self.change({i: move}), move) for move in (step, -step))
                if gain > self.tolerance / 100:
                    self.x = [v + move * (j == i) for j, v in enumerate(self.x)]
                    self.best = self.value_at(self.x)
                elif -self.tolerance < gain and self.change({i: -move}) > -self.tolerance:
                    break

    def derivatives(self) -> tuple[list[int], Point, list[Point]]:
        """The coordinates in which the function is smooth at x, with its slopes and curvature."""
        steps, slopes, hessian = {}, [], {}
        for i in range(len(self.x)):
            if (width := self.width(i)) == inf:
                continue
            for h in width, width / 8, width / 64:
                up, down, half_up, half_down = (self.change({i: h * s}) for s in (1, -1, 0.5, -0.5))
                coarse, fine = -(up + down), -4 * (half_up + half_down)
                measurable = self.tolerance / 10 < abs(fine) < inf and h * h > 0
                if measurable and abs(coarse - fine) < 0.002 * abs(fine):
                    # Two sizes of step, combined so that their leading errors cancel.
                    steps[i], hessian[i, i] = h, (4 * fine - coarse) / (3 * h * h)
                    slopes.append((8 * (half_up - half_down) - (up - down)) / (6 * h))
                    break
        for i, j in combinations(steps, 2):
            h, k = steps[i], steps[j]
            coarse, fine = (
                -(self.change({i: s * h, j: s * k}) + self.change({i: -s * h, j: -s * k})) / s**2
                for s in (1, 0.5)
            )
            along_axes = hessian[i, i] * h * h + hessian[j, j] * k * k
            hessian[i, j] = hessian[j, i] = ((4 * fine - coarse) / 3 - along_axes) / (2 * h * k)
        return list(steps), slopes, [[hessian[i, j] for j in steps] for i in steps]

    def newton(self) -> bool:
        """Take one step of Newton's method. Say whether that gained much."""
        smooth, slopes, curvature = self.derivatives()
        if not smooth or (inverse := invert_positive(curvature)) is None:
            return False
        moves = {i: dot(row, slopes) for i, row in zip(smooth, inverse, strict=True)}
        target = [v + moves.get(i, 0) for i, v in enumerate(self.x)]
        for share in 1, 0.5, 0.1:
            value, point = self.between(self.x, target, share)
            if (gain := value - self.best) >= -self.tolerance / 1000:
                self.best, self.x = value, point
                return gain > 1e3 * self.tolerance
        return False

    def std_errors(self) -> list[float]:
        """The standard errors at x, NaN at a boundary or a corner. A ridge is an error."""
        for i, name in enumerate(self.names):
            if (width := self.width(i)) == inf:
                raise self.no_peak(gettext("It stays level as {name} moves.", name=name))
            if width < max(1e-140, 1e-15 * abs(self.x[i])):
                raise self.no_peak(gettext("It narrows to a spike in {name}.", name=name))
        smooth, _, curvature = self.derivatives()
        ridge = N_("It is level along a ridge, where parameters offset each other.")
        if (covariance := invert_positive(curvature)) is None:
            raise self.no_peak(gettext(ridge))
        errors = [nan] * len(self.x)
        for place, (i, row) in enumerate(zip(smooth, covariance, strict=True)):
            errors[i] = sqrt(row[place])
            # Test the parabola: z standard errors away, the function should be z²/2 lower.
            z = sqrt(self.small_drop) / 10
            moves = {j: z * c / errors[i] for j, c in zip(smooth, row, strict=True)}
            fall = -self.change(moves) - self.change({j: -move for j, move in moves.items()})
            if not 0.8 < fall / (z * z) < 1.25:
                raise self.no_peak(gettext(ridge))
        return errors
