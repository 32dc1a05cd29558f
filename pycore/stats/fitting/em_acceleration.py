"""Run EM to convergence, with quasi-Newton steps where it is slow.

Where components overlap, plain EM can need thousands of rounds. The changes in the gradient from
round to round estimate the Hessian of the log-likelihood, and so give a longer step, which is kept
only if it raises the log-likelihood. This is the method of Jamshidian and Jennrich (1997), with
the limited memory of L-BFGS.
"""

from collections import deque
from collections.abc import Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

from ..em import Component, Sample, State
from ..numerics.linalg import Vector, add_scaled, difference, dot, weighted_products

PLAIN_ROUNDS = 5  # The first rounds say little about the Hessian near the maximum.
MEMORY = 10  # The number of rounds from which the Hessian is estimated.


class Iterate(NamedTuple):
    """A state as flat lists: its parameters, the gradient there, and the step that EM takes."""

    state: State
    parameters: Vector
    gradient: Vector
    step: Vector


class Change(NamedTuple):
    """How each list of an iterate changed in one round, and the curvature in that direction."""

    parameters: Vector
    gradient: Vector
    step: Vector
    curvature: float


def converge(sample: Sample, states: list[State], tolerance: float, max_rounds: int) -> bool:
    """Add rounds until a plain one gains less than `tolerance` a point. Say whether one did."""
    previous_gain = inf
    while len(states) <= max_rounds:
        state = sample.evaluate(states[-1].updated)
        gain = state.loglik - states[-1].loglik
        if gain >= 0:
            states.append(state)
        if gain <= tolerance * sample.n:
            return True
        # Plain EM does well enough while its gains shrink quickly, or grow.
        if len(states) > PLAIN_ROUNDS and 0.1 < gain / previous_gain < 1.1:
            add_quasi_newton_steps(sample, states, tolerance, max_rounds)
            previous_gain = inf
        else:
            previous_gain = gain
    return False


def add_quasi_newton_steps(
    sample: Sample, states: list[State], tolerance: float, max_rounds: int
) -> None:
    """Add steps until one fails, or is expected to gain less than `tolerance` a point."""
    changes: deque[Change] = deque(maxlen=MEMORY)
    previous, current = iterate_of(states[-2]), iterate_of(states[-1])
    while len(states) <= max_rounds:
        parameters = difference(current.parameters, previous.parameters)
        gradient = difference(current.gradient, previous.gradient)
        step = difference(current.step, previous.step)
        if (curvature := dot(parameters, gradient)) < 0:  # L-BFGS needs concave changes.
            changes.append(Change(parameters, gradient, step, curvature))
        better = line_search(sample, current, search_direction(current, changes), tolerance)
        if better is None:
            return
        states.append(better.state)
        previous, current = current, better


def search_direction(current: Iterate, changes: Sequence[Change]) -> Vector:
    """EM's step, corrected for the curvature along each change (the two loops of L-BFGS)."""
    gradient, step, alphas = current.gradient, current.step, []
    for change in reversed(changes):
        alphas.append(dot(change.parameters, gradient) / change.curvature)
        gradient = add_scaled(gradient, change.gradient, -alphas[-1])
        step = add_scaled(step, change.step, -alphas[-1])
    for change, alpha in zip(changes, reversed(alphas), strict=True):
        beta = dot(change.gradient, step) / change.curvature
        step = add_scaled(step, change.parameters, -alpha - beta)
    return step


def line_search(
    sample: Sample, start: Iterate, direction: Vector, tolerance: float
) -> Iterate | None:
    """An iterate in that direction with a higher log-likelihood, if one is found.

    The step is shortened if the log-likelihood falls, and lengthened while its slope stays steep.
    """
    if (slope := dot(start.gradient, direction)) <= tolerance:
        return None
    best, length = None, 1.0
    for _ in range(6):
        components = unflatten(
            add_scaled(start.parameters, direction, length), start.state.components
        )
        state = sample.evaluate(components) if components else None
        if state and state.loglik > (best or start).state.loglik:
            best = iterate_of(state)
            if length < 1 or dot(best.gradient, direction) < 0.9 * slope:
                break
            length *= 4
        elif best:
            break
        else:
            length /= 4
    return best


def iterate_of(state: State) -> Iterate:
    """A state as flat lists."""
    parameters, gradient = flatten(state.components), []
    for old, new in zip(state.components, state.updated, strict=True):
        gradient += gradient_of(old, new)
    return Iterate(state, parameters, gradient, difference(flatten(state.updated), parameters))


def gradient_of(old: Component, new: Component) -> list[float]:
    """The gradient of the mean log-likelihood in a component's weight, mean and covariance.

    It needs the same sums as the M step, so it can be computed from that step's result, `new`.
    """
    d, gradient = len(old.mean), [new.weight / old.weight - 1]
    if old.floored:  # Its mean and covariance are held fixed.
        return gradient + [0.0] * (d + d * d)
    shift = difference(new.mean, old.mean)
    precision = weighted_products(list(zip(*old.axes, strict=True)), [1 / v for v in old.variances])
    # The covariance of the component's points about its old mean, less its old covariance.
    excess = [add_scaled(difference(new.cov[i], old.cov[i]), shift, shift[i]) for i in range(d)]
    product = [[dot(u, v) for v in excess] for u in precision]
    gradient += [new.weight * dot(row, shift) for row in precision]
    return gradient + [new.weight * dot(u, v) / 2 for u in product for v in precision]


def flatten(components: list[Component]) -> list[float]:
    """Each component's weight, mean and covariance, in one list."""
    return [x for c in components for row in ([c.weight], c.mean, *c.cov) for x in row]


def unflatten(parameters: Vector, before: list[Component]) -> list[Component] | None:
    """The components again, or None if one has lost its weight, or has met or left the floor."""
    d = len(before[0].mean)
    weights = parameters[:: 1 + d + d * d]
    if min(weights) <= 0:
        return None
    # The weights add up to 1 but for rounding, which long steps would magnify.
    values, total, components = iter(parameters), sum(weights), []
    for old in before:
        weight, mean = next(values) / total, list(islice(values, d))
        components.append(Component(weight, mean, [list(islice(values, d)) for _ in mean]))
        if components[-1].floored != old.floored:
            return None
    return components
