"""Do work on several threads, with a progress line, and report all its faults together."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from likelab.errors import BuildError, CourseError
from likelab.report import step

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(
    title: str,
    work: Callable[[T], R],
    items: Sequence[T],
    threads: int,
    describe: Callable[[], str] = str,
) -> list[R]:
    """Do *work* on all *items*, and raise one error that lists every fault in the course.

    *describe* says what is taking the time.
    """
    results, faults = [], []
    with step(title) as show:
        pool = ThreadPoolExecutor(threads)
        try:
            for done, future in enumerate([pool.submit(work, item) for item in items]):
                show(f"{title}: {done} of {len(items)}")
                while wait([future], timeout=1).not_done:
                    show(f"{title}: {done} of {len(items)}{describe()}")
                try:
                    results.append(future.result())
                except CourseError as fault:
                    faults.append(fault)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    if faults:
        raise faults[0] if len(faults) == 1 else BuildError("\n\n".join(map(str, faults)))
    return results
