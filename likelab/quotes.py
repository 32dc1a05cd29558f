"""Check the numbers that a lesson's prose takes from its examples."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from markdown_it.token import Token

from likelab.course.model import Example, Lesson
from likelab.course.syntax.maths import MATHS

NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d{1,3}(?!\d))?%?")
MORE = re.compile(r"\.?\d")


def check_quotes(lesson: Lesson, outputs: Mapping[Example, str]) -> None:
    for section in _sections(lesson.text.tokens):
        examples = [token.meta["example"] for token in section if "example" in token.meta]
        for example in (example for example in examples if example.quotes):
            prose = _plain(" ".join(t.content for t in section if t.type in ("inline", *MATHS)))
            for quote in map(_plain, example.quotes):
                place = example.place.down(-1)
                if not is_printed(quote, outputs[example]):
                    problem = f"The prose quotes {quote}, but the example prints:\n"
                    remedy = "Correct one of them. Only spaces separate the numbers in quotes=."
                    raise place.fault(problem + outputs[example][:500].rstrip(), remedy)
                if not _is_said(quote, prose):
                    problem = f"{quote} is listed in quotes=, but this section does not say it."
                    raise place.fault(problem, "Correct the prose, or take it out of quotes=.")


def is_printed(quote: str, output: str) -> bool:
    """Return whether some number in *output* rounds to *quote*, or *quote* is plain text in it."""
    if not NUMBER.fullmatch(quote):
        return quote in output
    value = _value(quote)
    half_unit = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
    return any(abs(_value(found) - value) <= half_unit for found in NUMBER.findall(_plain(output)))


def _is_said(quote: str, prose: str) -> bool:
    """Return whether *prose* has *quote*, other than as a part of a longer number."""
    at = -1
    while (at := prose.find(quote, at + 1)) >= 0:
        if not re.match(r"[\d.]", prose[at - 1 : at]) and not MORE.match(prose, at + len(quote)):
            return True
    return False


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", "").rstrip("%")).scaleb(-2 if "%" in number else 0)


def _plain(text: str) -> str:
    return text.replace("−", "-").replace("{,}", ",").replace("\\%", "%")


def _sections(tokens: list[Token]) -> Iterator[list[Token]]:
    starts = [at for at, t in enumerate(tokens) if t.type == "heading_open" and t.tag == "h2"]
    for start, end in zip([0, *starts], [*starts, len(tokens)], strict=True):
        yield tokens[start:end]
