"""Grade an exercise by what the reader's code does, and say what is wrong with it."""

from pycore.grading.grader import Grader, grade
from pycore.grading.programs import Program
from pycore.grading.rubric import Rubric
from pycore.grading.verdict import Verdict

__all__ = ["Grader", "Program", "Rubric", "Verdict", "grade"]
