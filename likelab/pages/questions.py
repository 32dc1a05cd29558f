"""Questions outside their own markup: in lists, in notebooks, and hiding a predicted result."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup, escape

from likelab.course.links.destinations import url_of
from likelab.course.model import Example, Lesson
from likelab.course.questions.context import predictions_in, questions_in
from likelab.course.questions.form import key_of
from likelab.course.questions.source import Question
from likelab.course.syntax.elements import Tokens, element, line, paragraph, text
from pycore.language import gettext, pgettext

HELD = Markup('<div data-held="{}" style="--prompt:{}">{}</div>\n')


def hidden_until_predicted(lesson: Lesson, cells: dict[Example, str]) -> dict[Example, str]:
    """Return the markup of each example that is predicted, marked with its questions' ids."""
    prompt = json.dumps(gettext("Predict above to see this result."), ensure_ascii=False)
    return {
        example: str(HELD.format(" ".join(q.id for q, _ in pairs), prompt, Markup(cells[example])))
        for example, pairs in groupby(predictions_in(lesson), key=lambda pair: pair[1])
    }


def catalogue(pages: Iterable[Lesson]) -> list[dict[str, Any]]:
    """Return every question, as the Listed of site/app/questions/catalogue.ts."""
    return [
        key_of(question)
        | {
            "id": f"{page.saved_as}/{question.id}",
            "lesson": page.title,
            "number": number,
            "url": url_of(page.name, f"question-{question.id}"),
            "prompt": question.prompt.words,
            "labels": {option.id: option.label.words for option in question.options},
        }
        for page in pages
        for number, question in enumerate(questions_in(page), 1)
    ]


def as_plain_text(tokens: Tokens) -> Iterator[Token]:
    """Yield *tokens* with each question as plain text, whose answer is folded away."""
    remaining = iter(tokens)
    for token in remaining:
        if "question" in token.meta:
            yield from _as_text(token.meta["question"], _children(_inside(remaining)))
        else:
            yield token


def _inside(tokens: Iterator[Token]) -> Tokens:
    """Take tokens up to the end of the element that is open, and return all but that end."""
    inside: Tokens = []
    depth = 1
    while depth := depth + (token := next(tokens)).nesting:
        inside.append(token)
    return inside


def _children(tokens: Tokens) -> list[tuple[Token, Tokens]]:
    remaining = iter(tokens)
    return [(token, _inside(remaining)) for token in remaining if token.nesting]


def _as_text(question: Question, parts: list[tuple[Token, Tokens]]) -> Tokens:
    def part(name: str) -> list[Tokens]:
        return [inside for opening, inside in parts if opening.attrs.get("class") == name]

    def tag(html: str) -> Token:
        return Token("html_block", "", 0, content=html)

    choices = [token for choice in part("choice") for token in element("li", "", choice[1:])]
    rights = [(at, option) for at, option in enumerate(question.options, 1) if option.is_right]
    said = ", ".join(option.range.written if option.range else str(at) for at, option in rights)
    wanted = {"why", *(option.id for _, option in rights)}
    replies = _children(part("feedback")[0])
    said = gettext("Choice {numbers}", numbers=said) if choices else said
    answer = paragraph(line(text(said))) if rights else []
    answer += [
        t for reply, inside in replies if reply.attrs["data-reply"] in wanted for t in inside
    ]
    summary = escape(pgettext("noun", "Answer"))
    folded = [tag(f"<details><summary>{summary}</summary>"), *answer, tag("</details>")]
    title = element("p", "title", part("kicker")[0])
    return title + part("ask")[0] + element("ol", "", choices) + (folded if answer else [])
