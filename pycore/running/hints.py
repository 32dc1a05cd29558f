"""A sentence of help for the errors that learners meet most."""

import re

from pycore.language import N_, gettext
from pycore.running.confusables import CONFUSABLES, FULL_WIDTH

# Each rule is a pattern for "ErrorName: message", one for the line of code, and the help.
# A pattern must match only untranslated text: that of Python, or of a library.
RULES = [
    (
        r"ValueError: (expected a (nonnegative|positive) input|math domain error)",
        r"sqrt",
        N_(
            "A negative number has no square root. Check the order of a subtraction; and a "
            "variance worked out as a difference can round to just below zero."
        ),
    ),
    (
        r"ValueError: (expected a positive input|math domain error)",
        r"",
        N_(
            "The log of 0 or of a negative number does not exist. Start a grid just above 0 and "
            "end it just below 1, and add logs instead of taking the log of a long product."
        ),
    ),
    (
        r"OverflowError: .*(C long|C ssize_t|2,147,483,647)",
        r"",
        N_("In a browser, a length, a position or an index goes up to 2,147,483,647."),
    ),
    (
        r"OverflowError",
        r"exp",
        N_(
            "exp(x) is too large for a float once x passes 709. Work with logs, and subtract the "
            "largest before you call exp."
        ),
    ),
    (r"OverflowError", r"", N_("The number is too large for a float. Work with its log instead.")),
    (
        r"LinAlgError: (Singular matrix|.*not positive definite)",
        r"",
        N_(
            "This matrix has no inverse, or is no valid covariance. Look for a column that repeats "
            "another or is a sum of others, or for fewer rows than columns."
        ),
    ),
    (
        r"ZeroDivisionError",
        r"",
        N_(
            "What you divided by is 0. Look for an empty list, a count of 0, or a product of "
            "probabilities that has underflowed."
        ),
    ),
    (
        r"RecursionError",
        r"",
        N_("A function keeps calling itself. Give it a case that returns without another call."),
    ),
    (
        r"MemoryError|ValueError: (array is too big|Maximum allowed|(iterator|.*repeats) is too l)",
        r"",
        N_("The program asked for more memory than a browser gives it. Try a smaller size."),
    ),
    (
        r"NameError",
        r"",
        N_(
            "Check the spelling. Every run starts clean: it has only the names that are now in "
            "this cell, and in any cells that this one continues from."
        ),
    ),
    (
        r"TypeError: .*'NoneType' object",
        r"",
        N_(
            "A value here is None. A function gives None when it prints its answer and has no "
            "return."
        ),
    ),
    (
        r"TypeError: .*NoneType",
        r"",
        N_(
            "A value here is None. If it is from a table, it is an empty cell: leave those out, as "
            "in [x for x in xs if x is not None]. If it is from a function, that has no return."
        ),
    ),
    (
        r"TypeError: unsupported operand type\(s\) for \^",
        r"",
        N_("In Python a power is written **, as in x ** 2."),
    ),
    (
        r"TypeError: (unsupported operand .*'list'|can't multiply sequence|can only concatenate l)",
        r"",
        N_("Arithmetic does not work on a whole list. Use [f(x) for x in xs], or np.array(xs)."),
    ),
    (
        r"TypeError: .*'function'",
        r"\b(grid|step|bar|text|title|hist|choice|axis)\b(?!\()",
        N_(
            "Names such as grid and step are ready-made functions until you give them a value of "
            "your own. Every run starts clean, so define yours in this cell."
        ),
    ),
    (
        r"ModuleNotFoundError: No module named '[^.']+'",
        r"",
        N_(
            "That package is not in this site, and nothing can be installed from here. Check the "
            "spelling, or download the code and run it on a desktop."
        ),
    ),
    (r"IndexError", r"", N_("Positions start at 0, so the last of n items is at n - 1.")),
    (r"(Indentation|Tab)Error", r"", N_("The lines of one block must start in the same column.")),
    (
        r"FileNotFoundError: .*https?://",
        r"",
        N_(
            "Programs here have no network, and this site holds no copy of that address. Download "
            "the file, add it in the playground with Add files, and open it by its name."
        ),
    ),
    (
        r"FileNotFoundError",
        r"",
        N_(
            "A run sees the course's data files and, in the playground, the files that you add "
            "there."
        ),
    ),
]


def hint_for(error: BaseException, line: str) -> str | None:
    """Return help for *error*, which was raised by the code in *line*, or None."""
    if isinstance(error, SyntaxError):
        for typed, meant in CONFUSABLES.items():
            if typed in line and f"U+{ord(typed):04X}" in error.msg:
                return _confusable_hint(typed, meant)
    name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    try:
        message = f"{name}: {error}"
    except Exception:  # The reader's own exception class may have a faulty __str__.
        return None
    for about_error, about_line, hint in RULES:
        if re.match(about_error, message) and re.search(about_line, line):
            return gettext(hint)
    return None


def _confusable_hint(typed: str, meant: str) -> str:
    if not meant.strip():
        message = N_(
            "The character {typed} comes from a phone's keyboard, a word processor or a PDF. "
            "Python needs a plain space in its place."
        )
    elif typed in FULL_WIDTH:
        message = N_(
            "The character {typed} comes from a Chinese or Japanese keyboard. "
            "Python needs {meant} in its place."
        )
    else:
        message = N_(
            "The character {typed} comes from a phone's keyboard, a word processor or a PDF. "
            "Python needs {meant} in its place."
        )
    return gettext(message, typed=typed, meant=meant)
