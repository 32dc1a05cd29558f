"""Uncertainty, tests and errors of prediction, found by using the data again in other ways."""

from .bootstrapping import Bootstrap, bootstrap, quantile, replicate
from .permutation import PermutationTest, p_value, permutation_test, shuffled_groups
from .validation import CrossValidation, cross_validate, held_out_predictions, split_table

__all__ = [
    "Bootstrap",
    "CrossValidation",
    "PermutationTest",
    "bootstrap",
    "cross_validate",
    "permutation_test",
    "split_table",
]
PLAIN = (replicate, quantile, shuffled_groups, p_value, held_out_predictions)
