"""Uncertainty, tests and errors of prediction, found by using the data again in other ways."""

from .bootstrapping import Bootstrap, bootstrap
from .permutation import PermutationTest, permutation_test
from .validation import CrossValidation, cross_validate, split_table

__all__ = [
    "Bootstrap",
    "CrossValidation",
    "PermutationTest",
    "bootstrap",
    "cross_validate",
    "permutation_test",
    "split_table",
]
