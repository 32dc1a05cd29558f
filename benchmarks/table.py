"""Turn samples into the rows of a Markdown table."""

from collections.abc import Iterable, Sequence
from statistics import median

HEADINGS = ["measure", "Likelab", "compared with", "its time", "ratio", "target", "result"]
Row = Sequence[str]


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{1 if seconds < 0.1 else 0}f} ms"


def comparison(
    title: str, ours: list[float], peer: str, theirs: list[float], target: float | None = None
) -> Row:
    """Compare medians. The ratio is the peer's time over Likelab's, so more is better."""
    ratio = median(theirs) / median(ours)
    goal = ["", ""] if target is None else [f"{target:.3g}×", _verdict(ratio >= target)]
    return [title, duration(median(ours)), peer, duration(median(theirs)), f"{ratio:.2f}×", *goal]


def margin(title: str, ours: list[float], peer: str, theirs: list[float], most: float) -> Row:
    """Compare medians, where Likelab may take up to *most* seconds longer."""
    goal = [f"within {duration(most)}", _verdict(median(ours) - median(theirs) <= most)]
    return [*comparison(title, ours, peer, theirs)[:-2], *goal]


def limit(title: str, value: float, most: float, unit: str = "") -> Row:
    goal = f"at most {most:g}{unit}"
    return [title, f"{value:.4g}{unit}", "", "", "", goal, _verdict(value <= most)]


def unmeasured(title: str, reason: str) -> Row:
    return [title, "", "", "", "", "", f"not measured: {reason}"]


def markdown(headings: Row, rows: Iterable[Row]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"
