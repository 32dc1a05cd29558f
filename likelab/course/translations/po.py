"""Read and check .po files, and write .mo files, with Babel."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from gettext import c2py
from pathlib import Path

from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.mofile import write_mo
from babel.messages.plurals import get_plural
from babel.messages.pofile import PoFileError, PoFileParser

from likelab.course.text import read_text
from likelab.course.translations.extraction import Key, Message
from likelab.course.translations.tags import Tag
from likelab.errors import BuildError, CourseError, listing

_KEYWORD = r"(?P<keyword>msgctxt|msgid|msgid_plural|msgstr|msgstr\[\d+\])\s+"
_LINE = re.compile(rf'\s*(#.*|({_KEYWORD})?"([^"\\]|\\.)*"|)\s*')
_RULE = re.compile(r"nplurals *= *([1-9]) *; *plural *=([^;/]+);?")
_FIELD = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]")
COUNTS = (*range(202), 1000, 1_000_000)
"""Among these is a count for each plural form of any language."""


@dataclass(frozen=True)
class PluralRule:
    forms: int
    expression: str
    """In C, as gettext has it. With no division allowed, it is JavaScript too."""

    @classmethod
    def of(cls, tag: Tag) -> "PluralRule":
        """Return a language's usual rule, or the English one if Babel does not know it."""
        from babel.localedata import exists

        usual = get_plural(tag.language if exists(tag.language) else "en")
        return cls(usual.num_plurals, usual.plural_expr)

    @property
    def header(self) -> tuple[str, str]:
        return "Plural-Forms", f"nplurals={self.forms}; plural={self.expression};"

    @property
    def function(self) -> Callable[[int], int]:
        return c2py(self.expression)

    def positions_in(self, other: "PluralRule") -> list[int]:
        """Return, for each of this rule's forms, the form that *other* has for such a count."""
        own, others = self.function, other.function
        counts = {own(n): n for n in reversed((*COUNTS[1:], 0))}
        return [others(counts.get(form, 2)) for form in range(self.forms)]


@dataclass(frozen=True)
class PoFile:
    path: Path
    entries: Catalog
    rule: PluralRule

    def translations(self, messages: Mapping[Key, Message]) -> dict[Key, list[str]]:
        """Return the forms of each of *messages* that this translates. Raise what is wrong."""
        ready = [
            entry
            for entry in self.entries
            if key_of(entry) in messages and any(forms_of(entry)) and not entry.fuzzy
        ]
        faults = [
            CourseError(self.path, entry.lineno or 1, problem, remedy)
            for entry in ready
            for problem, remedy in _problems(entry, messages[key_of(entry)].plural, self.rule)
        ]
        if faults:
            raise BuildError(listing(faults))
        return {key_of(entry): forms_of(entry) for entry in ready}


def key_of(entry: Entry) -> Key:
    return entry.context or "", entry.id if isinstance(entry.id, str) else entry.id[0]


def forms_of(entry: Entry) -> list[str]:
    return [entry.string] if isinstance(entry.string, str) else list(entry.string or [""])


def blank(tag: Tag, rule: PluralRule) -> Catalog:
    """Return a catalogue with no messages, which is the same whenever it is made."""
    never = datetime.fromtimestamp(0, UTC)
    entries = Catalog(creation_date=never, revision_date=never, fuzzy=False)
    entries.project, entries.version = "Likelab", "messages"
    entries.last_translator = entries.language_team = entries.msgid_bugs_address = ""
    entries.mime_headers = [("Language", str(tag).replace("-", "_")), rule.header]
    return entries


def read(path: Path, beneath: PluralRule | None = None) -> PoFile:
    """Read a file. If it states no plural rule, it has that of the catalogue *beneath* it."""
    lines = read_text(path).split("\n")
    _check_syntax(path, lines)
    rule = _rule_in(path, lines, beneath or PluralRule.of(Tag.parse(path.stem)))
    entries = _Entries(path)
    entries.mime_headers = [rule.header]
    try:
        PoFileParser(entries, abort_invalid=True).parse(io.StringIO("\n".join(lines)))
    except PoFileError as error:
        problem = str(error).rpartition(" on ")[0]
        remedy = f"Give each msgid one msgstr or, if it has a plural, {_each_form(rule)}."
        raise CourseError(
            path, error.lineno + 1, f"This entry is wrong: {problem}.", remedy
        ) from None
    except ValueError as error:
        remedy = "Correct that line of the header, or remove it."
        raise CourseError(path, 1, f"The header is wrong: {error}.", remedy) from None
    return PoFile(path, entries, rule)


class _Entries(Catalog):
    """Refuses a second entry for a message, which Babel would silently drop."""

    def __init__(self, path: Path) -> None:
        super().__init__(header_comment="")
        self.path = path

    def __setitem__(self, id: str | tuple[str, ...] | list[str], message: Entry) -> None:
        if id and (first := self.get(id, message.context)):
            problem = f"This message is also on line {first.lineno}."
            raise CourseError(self.path, message.lineno or 1, problem, "Remove one of the two.")
        super().__setitem__(id, message)


def _check_syntax(path: Path, lines: list[str]) -> None:
    """Refuse what Babel would read as something else, such as a line with a quote missing."""
    previous = ""
    for number, line in enumerate(lines, 1):
        if not (found := _LINE.fullmatch(line)):
            remedy = r'Write msgstr "text", in straight quotes, with \" for a quote in the text.'
            raise CourseError(path, number, f"This line cannot be read: {line.strip()}", remedy)
        if found["keyword"] == "msgstr" and not previous.startswith("msgid"):
            raise CourseError(path, number, "This msgstr has no msgid.", "Add one, or remove it.")
        previous = found["keyword"] or previous


def _rule_in(path: Path, lines: list[str], usual: PluralRule) -> PluralRule:
    at = next((at for at, line in enumerate(lines) if line.startswith('"Plural-Forms:')), None)
    if at is None:
        return usual
    written = "".join(line.strip()[1:-1] for line in lines[at:]).partition(":")[2]
    written = written.partition("\\n")[0].strip()
    try:
        if found := _RULE.fullmatch(written):
            rule = PluralRule(int(found[1]), found[2].strip())
            if set(map(rule.function, COUNTS)) <= set(range(rule.forms)):
                return rule
    except (ValueError, ZeroDivisionError):
        pass
    problem = f"This plural rule does not choose a form for every count: {written}"
    raise CourseError(path, at + 1, problem, f"The usual rule is: {usual.header[1]}")


def _each_form(rule: PluralRule) -> str:
    return ", ".join(f"msgstr[{form}]" for form in range(rule.forms))


def _fields(text: str) -> set[str]:
    return set(_FIELD.findall(text)) - {"{{", "}}"}


def _problems(entry: Entry, plural: str, rule: PluralRule) -> Iterator[tuple[str, str]]:
    """Yield what is wrong with a translation, and the remedy."""
    text, forms = key_of(entry)[1], forms_of(entry)
    if plural and not (entry.pluralizable and all(forms)):
        yield "This message lacks a plural form.", f"Give msgid_plural and {_each_form(rule)}."
        return
    if entry.pluralizable and not plural:
        yield "This message has no plural.", "Remove msgid_plural, and give one msgstr."
        return
    allowed = _fields(text) | _fields(plural) | ({"{n}"} if plural else set())
    needed = _fields(text) & _fields(plural) - {"{n}"} if plural else _fields(text)
    listed = ", ".join(sorted(allowed)) or "none"
    remedy = f"Keep each field exactly as it is in English: {listed}. A plain brace is doubled."
    for form in dict.fromkeys(forms):
        if unknown := sorted(_fields(form) - allowed):
            yield f"{unknown[0]} is not a field of this message: {form}", remedy
        elif lacking := sorted(needed - _fields(form)):
            yield f"This translation lacks the field {lacking[0]}: {form}", remedy


def as_mo(tag: Tag, rule: PluralRule, translations: Mapping[Key, tuple[str, list[str]]]) -> bytes:
    """Return a .mo file. Each message comes with its English plural, if any, and its forms."""
    entries = blank(tag, rule)
    for (context, text), (plural, forms) in translations.items():
        english, translated = ((text, plural), forms) if plural else (text, forms[0])
        entries.add(english, translated, context=context or None)
    write_mo(file := io.BytesIO(), entries)
    return file.getvalue()
