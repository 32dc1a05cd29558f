"""A course's catalogue: the translations that Likelab ships, amended by the course's own."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from likelab.cache import digest
from likelab.course.translations.extraction import Key, Message, all_messages
from likelab.course.translations.tags import Tag
from likelab.paths import SITE

if TYPE_CHECKING:
    from likelab.course.translations.po import PluralRule

FOLDER = "translations"
SHIPPED = SITE / FOLDER
ENGLISH = Tag("en", "", "")


@dataclass(frozen=True)
class Catalogue:
    tag: Tag = ENGLISH
    translations: dict[Key, list[str]] = field(default_factory=dict)
    """The forms of each message that is translated."""
    messages: Mapping[Key, Message] = field(default_factory=dict)
    rule: "PluralRule | None" = None
    is_shipped: bool = False
    """Some of it is Likelab's own, and so is model-translated."""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def key(self) -> str:
        """A name that changes with any translation. It is empty for plain English."""
        is_plain = self.tag == ENGLISH and not self.translations
        return "" if is_plain else digest(self.tag, str(self.rule), [*self.translations.items()])

    @property
    def language(self) -> Tag:
        """The language that most of the messages are in."""
        return self.tag if 2 * len(self.translations) > len(self.messages) else ENGLISH

    def mo(self, is_wanted: Callable[[str], bool]) -> bytes | None:
        """Return a .mo file for the source files that are wanted, unless none is translated."""
        if not self.rule or not (keys := self._used_in(is_wanted)):
            return None
        from likelab.course.translations.po import as_mo

        chosen = {key: (self.messages[key].plural, self.translations[key]) for key in keys}
        return as_mo(self.language, self.rule, chosen)

    def script(self, is_wanted: Callable[[str], bool]) -> str:
        """Return JavaScript that adds to the Translations of site/app/language.ts."""
        messages = {
            "\x04".join(filter(None, key)): self.translations[key]
            for key in self._used_in(is_wanted)
        }
        plural = self.rule.expression if self.rule else "n != 1"
        about = f'locale:"{self.tag}",language:"{self.language}",plural:n=>+({plural})'
        shared = f"(globalThis.translations??={{{about},messages:{{}}}})"
        added = json.dumps(messages, ensure_ascii=False, separators=(",", ":"))
        return f'"use strict";Object.assign({shared}.messages,{added});\n'

    def _used_in(self, is_wanted: Callable[[str], bool]) -> list[Key]:
        return [key for key in self.translations if any(map(is_wanted, self.messages[key].files))]


def catalogue_for(language: str, course: Path) -> Catalogue:
    tag = Tag.parse(language)
    own = tag.catalogues_in(course / FOLDER)
    catalogue = merged(tag, [*tag.catalogues_in(SHIPPED), *own])
    command = (
        f'likelab translate "{course}"' if " " in str(course) else f"likelab translate {course}"
    )
    left = len(catalogue.messages) - len(catalogue.translations)
    if tag.language != "en" and not catalogue.translations:
        shipped = ", ".join(path.stem for path in sorted(SHIPPED.glob("*.po")))
        catalogue.notes.append(
            f"Buttons and messages stay in English: Likelab has catalogues for {shipped}, "
            f"and none for {tag}.\n  To supply one, run: {command}"
        )
    elif tag.language != "en" and own and left:
        catalogue.notes.append(
            f"{left} of {len(catalogue.messages)} messages have no translation, and stay in "
            f"English.\n  To list them in {own[-1]}, run: {command}"
        )
    return catalogue


def merged(tag: Tag, paths: Iterable[Path]) -> Catalogue:
    """Return the catalogue of these .po files, of which each amends those before it."""
    if not (paths := list(paths)):
        return Catalogue(tag)
    from likelab.course.translations import po  # An English course does without Babel.

    messages, files = all_messages(), [po.read(paths[0])]
    files += [po.read(path, files[0].rule) for path in paths[1:]]
    rule = max((file.rule for file in files), key=lambda rule: rule.forms)
    translations, notes = {}, []
    for file in files:
        positions = rule.positions_in(file.rule)
        for key, forms in file.translations(messages).items():
            translations[key] = [forms[at] for at in positions] if messages[key].plural else forms
        unknown = [e for e in file.entries if e.id and po.key_of(e) not in messages]
        if unknown and file.path.parent != SHIPPED:
            notes.append(
                f"{file.path}:{unknown[0].lineno}: Likelab has no message "
                f"{po.key_of(unknown[0])[1]!r}. Entries like this, {len(unknown)} in all, "
                "are not used.\n  Run likelab translate to list the messages that it has."
            )
    is_shipped = any(path.parent == SHIPPED for path in paths)
    return Catalogue(tag, translations, messages, rule, is_shipped, notes)
