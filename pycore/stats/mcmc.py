"""Sampling from a posterior that is known only up to a constant.

The Metropolis algorithm itself is in the module `sampler`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

from pycore.language import N_, gettext, ngettext

from .fitting import boundaries
from .fitting.convergence import (
    autocorrelation,
    effective_sample_size,
    r_hat,
    relative_error_of_sd,
    split_r_hat,
)
from .numerics.linalg import mean_and_sd
from .sampler import Sampler, metropolis_step, random_walk
from .support import checks
from .support.checks import Seed, StatsError
from .support.summary import Result, table

__all__ = ["Trace", "autocorrelation", "effective_sample_size", "metropolis", "r_hat"]
PLAIN = (random_walk, metropolis_step)

MOST_DRAWS = 10_000_000
MOST_PROPOSALS = 400_000  # Chains that have not converged are not lengthened beyond this.
# Chains are lengthened until they reach the first of each pair, and fail if they miss the second.
GOOD_R_HAT, WORST_R_HAT = 1.01, 1.05
GOOD_ESS, LEAST_ESS = 400, 100
GOOD_SD_ERROR, WORST_SD_ERROR = 0.05, 0.1


@dataclass(frozen=True, repr=False)
class Trace(Result):
    """The draws of one or more chains. `ess` is how many independent draws they are worth.

    With several parameters, each sample and each summary is a tuple. Where chains have not
    converged, `mean`, `sd` and `interval` are errors, and the draws are there to be looked at.

    >>> trace = metropolis(lambda x: -x * x / 2, 0, 5000, seed=1)
    >>> [round(end) for end in trace.interval(0.95)], trace.converged
    ([-2, 2], True)
    """

    chains: tuple[tuple[Any, ...], ...]
    acceptance_rate: float
    _plain: bool  # The summaries of one untuned chain are given even if it has not converged.

    @cached_property
    def samples(self) -> tuple[Any, ...]:
        """All the draws, one chain after another."""
        return tuple(draw for chain in self.chains for draw in chain)

    @property
    def ess(self) -> Any:
        """The effective sample size."""
        return self._each(self._sizes)

    @property
    def r_hat(self) -> Any:
        """Split R-hat, which is near 1 when the halves of all the chains agree."""
        return self._each(self._r_hats)

    @property
    def converged(self) -> bool:
        """Whether the chains agree, and are worth enough independent draws."""
        return not self._problem()

    @property
    def mean(self) -> Any:
        """The mean of the draws."""
        return self._each([mean for mean, _ in self._moments])

    @property
    def sd(self) -> Any:
        """The standard deviation of the draws."""
        return self._each([sd for _, sd in self._moments])

    def interval(self, probability: float = 0.95) -> Any:
        """The credible interval that holds this share of the draws, with equal tails outside."""
        tail = (1 - checks.probability(probability, "probability")) / 2
        self._require(self._problem)
        ordered = [sorted(column) for column in self._columns]
        outside = round(tail * (len(self.samples) - 1))
        return self._each([(x[outside], x[-1 - outside]) for x in ordered])

    def summary(self) -> str:
        title = ngettext(
            "Metropolis: {n:,} draw, {share:.0%} accepted",
            "Metropolis: {n:,} draws, {share:.0%} accepted",
            len(self.samples),
            share=self.acceptance_rate,
        )
        try:
            figures = zip(self._moments, self._sizes, self._r_hats, strict=True)
        except StatsError as error:
            return f"{title}\n{error}"
        rows = [
            (i, *moments, round(ess), f"{r:.2f}") for i, (moments, ess, r) in enumerate(figures)
        ]
        header = (
            gettext("parameter"),
            gettext("mean"),
            gettext("sd"),
            gettext("effective draws"),
            gettext("R-hat"),
        )
        return table(title, header, rows, self._problem())

    @cached_property
    def _columns(self) -> list[list[float]]:
        return checks.columns(self.samples, "samples")

    @cached_property
    def _sizes(self) -> list[float]:
        return [effective_sample_size(column) for column in self._columns]

    @cached_property
    def _r_hats(self) -> list[float]:
        by_chain = (checks.columns(chain, "chain") for chain in self.chains)
        return [split_r_hat(chains) for chains in zip(*by_chain, strict=True)]

    @cached_property
    def _sd_error(self) -> float:
        return max(relative_error_of_sd(column) for column in self._columns)

    @cached_property
    def _moments(self) -> list[tuple[float, float]]:
        self._require(self._problem)
        self._require(self._heavy_tails)
        return [mean_and_sd(column) for column in self._columns]

    def _each(self, values: Sequence[Any]) -> Any:
        return tuple(values) if isinstance(self.samples[0], tuple) else values[0]

    def _require(self, check: Callable[[], str]) -> None:
        if not self._plain and (problem := check()):
            raise StatsError(problem)

    def _is_good(self) -> bool:
        return (
            max(self._r_hats) < GOOD_R_HAT
            and min(self._sizes) >= min(GOOD_ESS, 0.7 * len(self.samples))
            and self._sd_error < GOOD_SD_ERROR
        )

    def _problem(self) -> str:
        r_hat, ess = max(self._r_hats), min(self._sizes)
        if r_hat > WORST_R_HAT and len(self.samples) >= LEAST_ESS:
            return gettext(
                "The draws have NOT CONVERGED: split R-hat is {r_hat:.2f}, above {limit}. The "
                "density may have separate peaks, or no finite total, or a given step may not "
                "suit it. Plot each of .chains to see, or raise n.",
                r_hat=r_hat,
                limit=WORST_R_HAT,
            )
        if ess < LEAST_ESS:
            return gettext(
                "TOO FEW effective draws to trust: {ess:.0f}, where {limit} are needed. Raise n, "
                "or change the step if you gave one.",
                ess=ess,
                limit=LEAST_ESS,
            )
        return ""

    def _heavy_tails(self) -> str:
        if self._sd_error < WORST_SD_ERROR:
            return ""
        return gettext(
            "A few extreme draws decide the mean and sd, which the density may not even have. Use "
            ".interval(), or raise n."
        )


@checks.ignoring_warnings()
def metropolis(
    log_density: Callable[..., float],
    start: Any,
    n: int,
    *,
    step: Any = None,
    burn_in: int | None = None,
    seed: Seed = None,
) -> Trace:
    """n draws from a density, given its log up to a constant. A log of 0 counts as impossible.

    Each proposal adds normal noise. A move up is always accepted, and a move down with the ratio
    of the densities as its probability. For several parameters, `start` is a list, `step` may be
    one, and it calls log_density(*point).

    Four chains warm up, tune their steps, and run until they agree.

    >>> from math import log
    >>> def log_posterior(p):
    ...     return 7 * log(p) + 3 * log(1 - p)
    >>> trace = metropolis(log_posterior, 0.5, 5000, seed=1)
    >>> [round(end, 1) for end in trace.interval()]
    [0.4, 0.9]

    Given both `step`, the sd of the noise, and `burn_in`, the number of draws to drop, it is one
    plain chain from `start`.

    >>> metropolis(log_posterior, 0.5, 5000, step=0.3, burn_in=0, seed=1)
    Metropolis: 5,000 draws, 46% accepted
    parameter      mean        sd  effective draws  R-hat
    0          0.666491  0.132016             1018   1.00
    """
    several = checks.is_many(start)
    point = checks.numbers(start if several else [start], "start")
    n = checks.whole(n, "n", 1, MOST_DRAWS)
    dropped = checks.whole(burn_in or 0, "burn_in", most=MOST_DRAWS)
    steps = None
    if step is not None:
        sizes = checks.items(step, "step") if checks.is_many(step) else [step] * len(point)
        checks.same_length(sizes, point, "step", "start")
        steps = [checks.positive(size, "step") for size in sizes]
    remedy = N_("Start where the density is above 0.")
    checks.check_finite(log_density, "log_density", remedy, *point)
    samplers = [Sampler(log_density, point, checks.generator(seed))]
    plain = step is not None and burn_in is not None
    if not plain:
        samplers = warm_chains(samplers[0])
    for sampler in samplers:
        if steps:
            sampler.fix_steps(steps)
        for _ in range(dropped):
            sampler.advance()
        sampler.reset_counts()

    def draw(sampler: Sampler, gap: int) -> Any:
        for _ in range(gap):
            sampler.advance()
        return tuple(sampler.point) if several else sampler.point[0]

    # To lengthen the chains and still hold n draws, keep every other one and double the gap.
    lengths = [len(range(i, n, len(samplers))) for i in range(min(n, len(samplers)))]
    chains: list[list[Any]] = [[] for _ in lengths]
    for gap in 1, 2, 4, 8, 16, 32, 64:
        for chain, sampler, length in zip(chains, samplers, lengths, strict=False):
            chain[:] = chain[1::2]
            chain += [draw(sampler, gap) for _ in range(length - len(chain))]
        proposed = sum(sampler.proposed for sampler in samplers)
        accepted = sum(sampler.accepted for sampler in samplers)
        trace = Trace(tuple(tuple(chain) for chain in chains), accepted / proposed, plain)
        if plain or 2 * proposed > MOST_PROPOSALS or trace._is_good():
            break
    if not plain:
        for sampler in samplers:
            check_boundaries(sampler)
    return trace


def warm_chains(first: Sampler) -> list[Sampler]:
    """Warmed-up chains: two from the start, and two from far out on opposite sides of the first."""
    second = Sampler(first.log_density, first.point, first.rng)
    first.warm_up()
    # A start between two peaks should not send both chains to the same one.
    opposite = [2 * start - x for start, x in zip(second.point, first.point, strict=True)]
    mirrored = Sampler(first.log_density, opposite, first.rng)
    second = max(second, mirrored, key=lambda sampler: sampler.log_p)
    offsets = [first.rng.choice((-5, 5)) for _ in first.point]
    others = [second, first.dispersed(offsets), first.dispersed([-x for x in offsets])]
    for sampler in others:
        sampler.warm_up()
    return [first, *others]


def check_boundaries(sampler: Sampler) -> None:
    """Check that proposals of zero density were outside a true boundary, and not underflows."""
    log_p, point, proposal = sampler.near_boundary
    for i in range(len(point)):
        curve = boundaries.along_axis(lambda x: sampler.log_density(*x), point, i)
        if checks.log_value(curve, proposal[i]) == -inf:
            boundaries.check_boundary(
                curve, point[i], proposal[i], log_p, gettext("parameter {number}", number=i)
            )
