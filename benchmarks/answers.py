"""Grade answers that were written from the exercises' statements alone, and count the errors.

    python -m benchmarks.answers benchmarks/solvers/second.txt

In the file, each answer follows a line `#### ID right: its style` or `#### ID wrong: its fault`.
The answers are written for Python 3.14, with NumPy and SciPy.
"""

import argparse
import os
import re
import warnings
from collections import Counter
from functools import cache
from pathlib import Path

from benchmarks.grader import COURSE
from likelab.course.exercises.source import load_exercise
from pycore.grading import Grader, Program, Rubric, Verdict

HEADER = re.compile(r"^#### (\S+) (right|wrong):? *(.*)\n", re.MULTILINE)


@cache
def grader_of(name: str, seed: int) -> Grader:
    return Grader(Rubric(load_exercise(COURSE / "exercises" / f"{name}.md").rubric()), seed)


def verdict_on(code: str, grader: Grader) -> Verdict:
    try:
        return grader.grade(Program(code), figures=False)
    except Exception as error:
        return Verdict(False, f"It raises {error!r}.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the grader's errors on fresh answers.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--advice", action="store_true", help="list the mistakes that are named")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    parts, counts = HEADER.split(options.file.read_text(encoding="utf-8"))[1:], Counter[str]()
    os.chdir(COURSE)  # Exercises name their tables from there.
    for at in range(0, len(parts), 4):
        name, label, note, code = parts[at : at + 4]
        verdict = verdict_on(code, grader_of(name, options.seed))
        is_error = verdict.passed != (label == "right")
        counts.update({label: 1, f"{label} errors": is_error})
        counts["named"] += label == "wrong" and verdict.mistake is not None
        if is_error or (options.advice and verdict.mistake):
            print(f"{'ERROR ' * is_error}{name}, {label} ({note}): {verdict.message}")
    print(f"Right answers refused: {counts['right errors']} of {counts['right']}")
    print(f"Wrong answers passed: {counts['wrong errors']} of {counts['wrong']}")
    print(f"Wrong answers given a known mistake's message: {counts['named']}")


if __name__ == "__main__":
    main()
