"""Count the grader's errors over many seeds, for every exercise of the course.

    python benchmarks/grader.py [--seeds N] [--mutants] [--course DIR] [ID ...]

An error is a right answer that is rejected, wrong code that passes, or a known mistake that is not
given its own message. The exit status is 1 if there is any. With --mutants, it counts the
wrong mutants of each solution that pass on any of the seeds.
"""

import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from likelab.course.exercises.source import load_exercise
from likelab.course.exercises.trials import trials
from likelab.course.model import Exercise
from likelab.errors import BuildError, suggest
from pycore.grading import Grader, Program, Rubric
from pycore.mutation.survivors import find_survivors

COURSE = Path(__file__).resolve().parents[1] / "site" / "course"
BATCH = 50
COLUMNS = ("verdicts", "rejected", "passed", "misnamed")


class Tally(NamedTuple):
    counts: Counter[str]
    faults: dict[int, str]  # the first at each line of the exercise's file
    seconds: float


def run(exercise: Exercise, seeds: range) -> Tally:
    """Grade every trial of an exercise on each seed."""
    began = time.process_time()
    rubric = Rubric(exercise.rubric())
    programs = [(trial, Program(trial.code)) for trial in trials(exercise)]
    counts, faults = Counter[str](), dict[int, str]()
    for seed in seeds:
        grader = Grader(rubric, seed)
        for trial, program in programs:
            verdict, raised = None, ""
            try:
                verdict = grader.grade(program, figures=False).as_json()
            except Exception as error:
                raised = f": {error!r}"
            counts["verdicts"] += 1
            if fault := trial.fault(verdict):
                passed = verdict and verdict["passed"]
                counts["rejected" if trial.right else "passed" if passed else "misnamed"] += 1
                faults.setdefault(trial.line, f"with seed {seed}, {fault}{raised}")
    return Tally(counts, faults, time.process_time() - began)


def row(name: str, counts: Counter[str], last: str) -> str:
    return f"{name:36}" + "".join(f"{counts[column]:10,}" for column in COLUMNS) + f"{last:>10}"


def count_survivors(exercises: list[Exercise], seeds: int) -> int:
    mutants = survivors = 0
    with ProcessPoolExecutor() as pool:
        jobs = {
            exercise: pool.submit(find_survivors, exercise.rubric(), seeds)
            for exercise in exercises
        }
        for exercise, job in jobs.items():
            report = job.result()
            mutants, survivors = mutants + report.total, survivors + len(report.survivors)
            for line, change, witness in report.survivors:
                print(f"{exercise.path.name}:{exercise.line_of(line)}: {change}: {witness}")
    print(f"{survivors} of {mutants:,} mutants are wrong and pass on one of {seeds:,} seeds")
    return survivors


def main() -> int:
    parser = argparse.ArgumentParser(description="Count the grader's errors over many seeds.")
    parser.add_argument("ids", nargs="*", metavar="ID", help="exercises to grade (default: all)")
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--course", type=Path, default=COURSE)
    parser.add_argument("--mutants", action="store_true", help="grade mutants of the solutions")
    options = parser.parse_args()
    paths = {path.stem: path for path in sorted((options.course / "exercises").glob("*.md"))}
    if options.seeds < 1 or not paths:
        parser.error(f"nothing to grade: {options.seeds} seeds, {len(paths)} exercises")
    for name in set(options.ids) - paths.keys():
        parser.error(f"no exercise is called {name}. {suggest(name, paths)}")
    try:
        exercises = [load_exercise(paths[name]) for name in options.ids or paths]
    except BuildError as error:
        sys.exit(str(error))
    os.chdir(options.course)  # Exercises name their tables from there.

    if options.mutants:
        return int(count_survivors(exercises, options.seeds) > 0)
    seeds, total = range(options.seeds), Counter[str]()
    print(f"{'exercise':36}" + "".join(f"{column:>10}" for column in (*COLUMNS, "ms a seed")))
    with ProcessPoolExecutor() as pool:
        jobs = {
            exercise: [pool.submit(run, exercise, seeds[i : i + BATCH]) for i in seeds[::BATCH]]
            for exercise in exercises
        }
        for exercise, batches in jobs.items():
            tallies = [batch.result() for batch in batches]
            counts = sum((tally.counts for tally in tallies), Counter[str]())
            milliseconds = 1000 * sum(tally.seconds for tally in tallies) / len(seeds)
            print(row(exercise.id, counts, f"{milliseconds:.0f}"), flush=True)
            faults = {line: text for t in reversed(tallies) for line, text in t.faults.items()}
            for line, text in sorted(faults.items()):
                print(f"  {exercise.path.name}:{line}: {text}")
            total += counts
    print(row(f"{len(exercises)} exercises, {len(seeds):,} seeds", total, "").rstrip())
    return int(total.total() > total["verdicts"])


if __name__ == "__main__":
    sys.exit(main())
