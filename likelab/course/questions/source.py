"""Read the text of a question fence."""

import re
from dataclasses import dataclass
from textwrap import dedent

from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.model import Place
from likelab.course.questions.numbers import Range, range_in
from likelab.course.syntax.fences import options_in

FLAGS = ("predict", "several")
SETTINGS = ("id", "uses")

_ITEM = re.compile(r"(?i)[-*+] \[([ x])\](?: +|$)|(answer|wrong|hint|proof): *")
_MISTYPED_CHOICE = re.compile(r"(?i) {0,1}(?:[-*+]|\d+[.)])? *\[ *x? *\](?!\()")
_FENCE = re.compile(r" *(`{3,}|~{3,})([^`]*)")


@dataclass(frozen=True)
class Snippet:
    text: str
    place: Place

    @property
    def words(self) -> str:
        return " ".join(self.text.split())


@dataclass(frozen=True)
class Option:
    """A choice, or a number that the author expects."""

    label: Snippet
    reply: Snippet
    is_right: bool
    range: Range | None = None

    @property
    def id(self) -> str:
        """What an answer is saved as, so that choices can be added or put in another order."""
        return digest(self.label.words)[:6]


@dataclass(frozen=True)
class Question:
    id: str
    place: Place
    kind: str
    """One of "one", "several", "number" and "text"."""
    prompt: Snippet
    options: list[Option]
    hint: Snippet | None
    proof: Snippet | None
    explanation: Snippet
    predicts: bool
    uses: list[str]


def is_question(token: Token) -> bool:
    return token.type == "fence" and token.info.split()[:1] == ["question"]


def question_in(fence: Token) -> Question:
    place: Place = fence.meta["place"]
    if re.search(rf"(?m)^ {{0,3}}{fence.markup}[A-Za-z{{]", fence.content):
        remedy = f"End it with {fence.markup}. Round a question that shows code, use a longer mark."
        raise place.fault("This question is not closed before the next fence.", remedy)
    lines = len(fence.content.removesuffix("\n").split("\n")) if fence.content else 0
    if fence.map and fence.map[1] - fence.map[0] < lines + 2:
        raise place.fault("This question is not closed.", f"End it with {fence.markup}.")
    settings = options_in(fence.info, place, FLAGS, SETTINGS)
    (_, prompt), *items, (_, explanation) = _parts(fence.content, place.down(1))
    if not prompt.words:
        raise place.fault("This question asks nothing.", "Write the question above its answers.")
    name = settings.get("id") or digest(prompt.words)[:8]
    if not re.fullmatch(r"[\w-]+", name):
        raise place.fault(f"{name!r} cannot be an id.", "Use letters, digits and hyphens.")
    choices = [_option(item, is_right=key == "x") for key, item in items if key in ("x", " ")]
    numbers = _numbers(items)
    rights = sum(choice.is_right for choice in choices)
    several = "several" if rights > 1 or "several" in settings else "one"
    question = Question(
        id=name,
        place=place,
        kind=several if choices else "number" if numbers else "text",
        prompt=prompt,
        options=choices + numbers,
        hint=_only("hint", items),
        proof=_only("proof", items),
        explanation=explanation,
        predicts="predict" in settings,
        uses=settings.get("uses", "").replace(",", " ").split(),
    )
    _require_answers(question)
    return question


def _parts(source: str, place: Place) -> list[tuple[str, Snippet]]:
    """Return the prompt, each item under its keyword or mark, and the explanation."""
    parts: list[tuple[str, Place, list[str]]] = [("prompt", place, [])]
    fence = ""
    for at, line in enumerate(source.split("\n")):
        key, _, lines = parts[-1]
        if not fence and (item := _ITEM.match(line)):
            if key == "explanation":
                remedy = "Indent the lines that belong to the item above, by two spaces."
                raise parts[-1][1].fault("This text comes between a question's items.", remedy)
            line = line[item.end() :]
            parts.append(((item[1] or item[2]).lower(), place.down(at), [line]))
        elif not fence and _MISTYPED_CHOICE.match(line):
            remedy = "Start its line with - [x] if it is right, and - [ ] if not."
            raise place.down(at).fault(f"{line.strip()!r} would not be a choice.", remedy)
        elif key not in ("prompt", "explanation") and line[:1].strip() and not fence:
            if lines[-1].strip():  # As in Markdown's lists, a line may run on with no indent.
                lines.append(f"  {line}")
            else:
                parts.append(("explanation", place.down(at), [line]))
        else:
            lines.append(line)
        if mark := _FENCE.fullmatch(line):
            closes = fence and mark[1].startswith(fence) and not mark[2].strip()
            fence = "" if closes else fence or mark[1]
    if parts[-1][0] != "explanation":
        parts.append(("explanation", place, []))
    return [(key, Snippet(_joined(key, lines), start)) for key, start, lines in parts]


def _joined(key: str, lines: list[str]) -> str:
    if key in ("prompt", "explanation"):
        return "\n".join(lines)
    return lines[0] + "\n" + dedent("\n".join(lines[1:]))


def _option(item: Snippet, *, is_right: bool) -> Option:
    """Split an item at its reply, which is quoted with >."""
    start = re.search(r"\n>(?!>)", item.text)
    label, reply = (
        (item.text[: start.start()], item.text[start.start() :]) if start else (item.text, "")
    )
    if not label.strip():
        raise item.place.fault("This answer is empty.", "Write it after the mark.")
    quoted = Snippet(re.sub(r"(?m)^> ?", "", reply), item.place.down(label.count("\n")))
    return Option(Snippet(label, item.place), quoted, is_right)


def _numbers(items: list[tuple[str, Snippet]]) -> list[Option]:
    """Return the right numbers, then the wrong ones, whose default tolerance is the first's."""
    options: list[Option] = []
    for wanted in ("answer", "wrong"):
        for item in (item for key, item in items if key == wanted):
            option = _option(item, is_right=wanted == "answer")
            first = options[0].range if options and not option.is_right else None
            span = range_in(option.label.text, item.place, first.tolerance if first else None)
            for right in (o.range for o in options if o.is_right and not option.is_right):
                if right and float(span.value) in right:
                    problem = f"{span.written} is called wrong, but would pass as {right.written}."
                    raise item.place.fault(problem, "Give the answer a smaller tolerance.")
            options.append(Option(option.label, option.reply, option.is_right, span))
    return options


def _only(wanted: str, items: list[tuple[str, Snippet]]) -> Snippet | None:
    found = [item for key, item in items if key == wanted]
    for second in found[1:]:
        raise second.place.fault(f"This question already has a {wanted}.", "Join the two.")
    return next(iter(found), None)


def _require_answers(question: Question) -> None:
    options, fault = question.options, question.place.fault
    if len({option.range is None for option in options}) > 1:
        raise fault("This question has both choices and a number.", "Make it two questions.")
    if not any(option.is_right for option in options) and (
        not question.predicts or question.kind == "number"
    ):
        remedy = "Mark a choice with - [x], or add a line such as answer: 0.25 ± 0.01."
        raise fault("This question has no right answer.", remedy)
    if len(options) == 1 and question.kind != "number":
        raise fault("This question has only one choice.", "Add another, as - [ ] Its text.")
    seen: set[str] = set()
    for option in options:
        if option.id in seen:
            raise option.label.place.fault(f"{option.label.words!r} is here twice.", "Remove one.")
        seen.add(option.id)
