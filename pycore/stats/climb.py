"""EM, hurried along.

Where components overlap, EM crawls along a ridge for thousands of rounds. The moves so far show
how the ridge curves, so leap to where its top should be, and keep the leap if it goes higher. This
is the quasi-Newton acceleration of Jamshidian and Jennrich (1997), with a limited memory.
"""

from collections import deque
from collections.abc import Sequence
from itertools import islice
from math import inf
from operator import sub, truediv
from typing import NamedTuple

from .linalg import Vector, along, dot
from .rounds import Component, Sample, State

PLAIN_ROUNDS = 5  # A rough start says little about the ridge, so these come before any leap.
MEMORY = 10  # The number of moves from which the curve is judged.


class Position(NamedTuple):
    """A state as flat lists: its parameters, the gradient there, and the step that EM takes."""

    state: State
    parameters: Vector
    gradient: Vector
    step: Vector


class Move(NamedTuple):
    """How much each list of a position changed in one round, and the curvature that this shows."""

    parameters: Vector
    gradient: Vector
    step: Vector
    curvature: float


def climb(sample: Sample, states: list[State], tolerance: float, max_rounds: int) -> bool:
    """Add rounds until a plain one gains less than `tolerance` a point. Say whether one did."""
    previous = inf
    while len(states) <= max_rounds:
        state = sample.round(states[-1].following)
        gain = state.loglik - states[-1].loglik
        if gain >= 0:
            states.append(state)
        if gain <= tolerance * sample.n:
            return True
        # Leaps pay unless the gains are dying away fast, or are growing.
        if len(states) > PLAIN_ROUNDS and 0.1 < gain / previous < 1.1:
            hurry(sample, states, tolerance, max_rounds)
            previous = inf
        else:
            previous = gain
    return False


def hurry(sample: Sample, states: list[State], tolerance: float, max_rounds: int) -> None:
    """Add leaps until one fails, or promises less than `tolerance` a point."""
    moves: deque[Move] = deque(maxlen=MEMORY)
    before, here = position(states[-2]), position(states[-1])
    while len(states) <= max_rounds:
        parameters = list(map(sub, here.parameters, before.parameters))
        gradient = list(map(sub, here.gradient, before.gradient))
        step = list(map(sub, here.step, before.step))
        if (curvature := dot(parameters, gradient)) < 0:  # Only a downward curve has a top.
            moves.append(Move(parameters, gradient, step, curvature))
        there = leap(sample, here, heading(here, moves), tolerance)
        if there is None:
            return
        states.append(there.state)
        before, here = here, there


def heading(here: Position, moves: Sequence[Move]) -> Vector:
    """EM's step, corrected for the curvature along each move (the two loops of L-BFGS)."""
    gradient, step, shares = here.gradient, here.step, []
    for move in reversed(moves):
        shares.append(dot(move.parameters, gradient) / move.curvature)
        gradient = along(gradient, move.gradient, -shares[-1])
        step = along(step, move.step, -shares[-1])
    for move, share in zip(moves, reversed(shares), strict=True):
        step = along(step, move.parameters, -share - dot(move.gradient, step) / move.curvature)
    return step


def leap(sample: Sample, here: Position, direction: Vector, tolerance: float) -> Position | None:
    """A higher position in that direction: nearer if it overshoots, further if still as steep."""
    if (slope := dot(here.gradient, direction)) <= tolerance:
        return None
    best, length = None, 1.0
    for _ in range(6):
        components = unflatten(along(here.parameters, direction, length), here.state.components)
        state = sample.round(components) if components else None
        if state and state.loglik > (best or here).state.loglik:
            best = position(state)
            if length < 1 or dot(best.gradient, direction) < 0.9 * slope:
                break
            length *= 4
        elif best:
            break
        else:
            length /= 4
    return best


def position(state: State) -> Position:
    """A state as flat lists."""
    parameters = flatten(state.components)
    gradients = map(gradient_of, state.components, state.following)
    step = list(map(sub, flatten(state.following), parameters))
    return Position(state, parameters, [x for each in gradients for x in each], step)


def gradient_of(old: Component, new: Component) -> list[float]:
    """The slope of the mean log-likelihood in a component's weight, mean and covariance.

    The M step has made the sums already, so it follows from where EM takes the component.
    """
    d, gradient = len(old.mean), [new.weight / old.weight - 1]
    if old.floored:  # The floor holds it still.
        return gradient + [0.0] * (d + d * d)
    shift = list(map(sub, new.mean, old.mean))
    if d == 1:  # The same formulas as below, without the cost of matrices.
        variance, excess = old.variances[0], new.variances[0] + shift[0] ** 2 - old.variances[0]
        return [*gradient, new.weight * shift[0] / variance, new.weight * excess / 2 / variance**2]
    rows = list(zip(*old.axes, strict=True))
    scaled = [list(map(truediv, row, old.variances)) for row in rows]
    precision = [[dot(u, v) for v in rows] for u in scaled]
    # How much more the component's points scatter about its mean than its covariance allows.
    excesses = [along(list(map(sub, new.cov[i], old.cov[i])), shift, shift[i]) for i in range(d)]
    product = [[dot(u, v) for v in excesses] for u in precision]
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
    # The weights add up to 1 but for rounding, which the leaps would magnify.
    values, total, components = iter(parameters), sum(weights), []
    for old in before:
        weight, mean = next(values) / total, list(islice(values, d))
        components.append(Component(weight, mean, [list(islice(values, d)) for _ in mean]))
        if components[-1].floored != old.floored:
            return None
    return components
