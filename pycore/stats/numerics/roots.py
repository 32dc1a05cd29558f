"""Where a function of one number crosses 0."""

from collections.abc import Callable
from math import inf, isfinite


def find_root(
    function: Callable[[float], float], start: float, step: float, most: int = 60
) -> float:
    """The first x beyond `start`, in the direction of `step`, where the function changes sign.

    The step doubles until it passes the crossing, which the Illinois method then closes in on.
    The answer is infinite if there is none within `most` doublings.
    """
    near, at_near = start, function(start)
    for doublings in range(most):
        far = start + step * 2**doublings
        if ((at_far := function(far)) > 0) != (at_near > 0):
            break
        near, at_near = far, at_far
    else:
        return step * inf
    for _ in range(200):
        share = at_far / (at_far - at_near) if isfinite(at_far - at_near) else 0.5
        x = far + share * (near - far)
        if abs(x - far) <= 1e-11 * abs(step) or (value := function(x)) == 0:
            break
        if (value > 0) == (at_far > 0):
            at_near /= 2
        else:
            near, at_near = far, at_far
        far, at_far = x, value
    return float(x)
