"""Lay a question out as tokens, so that its links and maths are treated like any others."""

import json
from collections.abc import Callable
from typing import Any

from markdown_it.token import Token

from likelab.course.model import Place
from likelab.course.questions.source import Option, Question, Snippet, question_in
from likelab.course.syntax.elements import Tokens, element, line, placed, text, unwrapped
from likelab.course.syntax.fences import language
from pycore.language import N_, gettext, message_language, pgettext

Parse = Callable[[str, Place], Tokens]

INSTRUCTIONS = {
    "one": N_("Choose one"),
    "several": N_("Choose all that apply"),
    "number": N_("Type a number"),
    "text": N_("In your own words"),
}


def key_of(question: Question) -> dict[str, Any]:
    """Return what a page needs to judge an answer: the Key of site/app/questions/judge.ts."""
    options = [
        {"id": option.id, "right": option.is_right}
        | ({"ends": option.range.ends, "written": option.range.written} if option.range else {})
        for option in question.options
    ]
    return {"kind": question.kind, "predicts": question.predicts, "options": options}


def question_tokens(fence: Token, parse: Parse) -> Tokens:
    """Return what a question fence stands for. *parse* reads the Markdown of its lesson."""
    question = question_in(fence)

    def blocks(snippet: Snippet) -> Tokens:
        tokens = parse(snippet.text, snippet.place)
        for token in tokens:
            if token.type == "fence" and language(token) == "python" and "cell" not in token.meta:
                token.info = "python static"
        return tokens

    name = f"question-{question.id}"
    title = pgettext("heading", "Predict") if question.predicts else gettext("Question")
    title += " · " + gettext(INSTRUCTIONS[question.kind])
    kicker = element("p", "kicker", [_words(title)], **_interface())
    prompt = element("div", "ask", blocks(question.prompt), id=f"{name}-text")
    choices = [
        token
        for option in question.options
        if not option.range
        for token in _choice(option, blocks(option.label), question)
    ]
    replies = {option.id: option.reply for option in question.options}
    replies |= {"hint": question.hint} if question.hint else {}
    hidden_replies = [
        token
        for key, reply in (replies | {"why": question.explanation}).items()
        if reply.words
        for token in element("div", "", blocks(reply), hidden="", **{"data-reply": key})
    ]
    feedback = element("div", "feedback", hidden_replies, **{"aria-live": "polite"})
    attributes = {
        "id": name,
        "role": "group",
        "aria-labelledby": f"{name}-text",
        "data-question": question.id,
        "data-key": json.dumps(key_of(question), separators=(",", ":")),
    }
    inside = kicker + prompt + choices + _entry(question) + feedback
    tokens = element("div", "question", inside, **attributes)
    tokens[0].meta["question"] = question
    return placed(tokens, question.place)


def _interface() -> dict[str, str]:
    """Return the attributes of an element whose words are ours, and not the author's."""
    return {"lang": message_language(), "data-pagefind-ignore": ""}


def _words(words: str) -> Token:
    return line(text(words))


def _input(**attrs: Any) -> Token:
    # After a reload Firefox would put back what was typed, over what was saved.
    return Token("element", "input", 0, attrs=attrs | {"autocomplete": "off"})


def _choice(option: Option, label: Tokens, question: Question) -> Tokens:
    kind = "radio" if question.kind == "one" else "checkbox"
    box = _input(type=kind, name=f"question-{question.id}", value=option.id)
    parts = [part for token in label for part in token.children or [token]]
    if any(part.type.startswith("math_") for part in parts):
        # Browsers leave MathML out of a control's name, so the name has the formula's source.
        box.attrSet("aria-label", " ".join(" ".join(part.content for part in parts).split()))
    return element("label", "choice", [box, *element("div", "", unwrapped(label))])


def _entry(question: Question) -> Tokens:
    """Return the row with the button, and with the field of a question that has no choices."""
    field = []
    if question.kind in ("number", "text"):
        about = {
            "aria-label": gettext("Your answer"),
            "aria-describedby": f"question-{question.id}-text",
        }
        longest = 40 if question.kind == "number" else 200
        field = [_input(type="text", maxlength=longest, enterkeyhint="done", **about)]
    label = gettext("Predict") if question.predicts else gettext("Check")
    button = element("button", "primary", [_words(label)], type="button")
    return element("div", "entry needs-script", field + button, **_interface())
