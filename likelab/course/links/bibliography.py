"""Read BibTeX files into works that can be cited by author and year."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from likelab.course.model import Place
from likelab.errors import CourseError
from pycore.language import gettext, join_and, pgettext

VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished")


@dataclass(frozen=True)
class Work:
    """Only what a list of references shows. An entry's notes and file names stay private."""

    cited_as: str
    """Such as "Box and Cox"."""
    authors: str
    year: str
    title: str
    source: str
    url: str


def works_in(bibtex: str, path: Path) -> tuple[dict[str, Work], list[CourseError]]:
    """Return the works by their keys in lower case, and a fault for each entry that is damaged."""
    from pybtex.database.input.bibtex import Parser
    from pybtex.errors import capture

    with capture() as errors:
        entries = Parser().parse_string(bibtex).entries
    faults = [
        Place(path, line).fault(f"This is not BibTeX: {error}.", "Correct the entry.")
        for error in errors
        if (line := getattr(error, "lineno", None)) and "undefined string" not in str(error)
    ]
    return {key.casefold(): _work(key, entry) for key, entry in entries.items()}, faults


def _work(key: str, entry: Any) -> Work:
    fields = {name.lower(): value for name, value in entry.fields.items()}
    people = entry.persons.get("author") or entry.persons.get("editor") or []
    surnames = [_plain(" ".join(one.prelast_names + one.last_names)) for one in people]
    names = [
        ", ".join(filter(None, [surname, _plain(" ".join(one.first_names + one.middle_names))]))
        for surname, one in zip(surnames, people, strict=True)
    ]
    title = _plain(fields.get("title", ""))
    is_many = len(surnames) > 2 or "others" in surnames
    doi = re.sub(r"^https?://(dx\.)?doi\.org/", "", fields.get("doi", ""))
    url = re.sub(r"[\\{}\s]", "", f"https://doi.org/{doi}" if doi else fields.get("url", ""))
    return Work(
        cited_as=_et_al(surnames[0]) if is_many else join_and(surnames) or title or key,
        authors=_et_al("; ".join(names[:-1])) if names[-1:] == ["others"] else "; ".join(names),
        year=_plain(fields.get("year") or fields.get("date", "")[:4])
        or pgettext("no date, in a citation", "n.d."),
        title=title,
        source=", ".join(map(_plain, filter(None, _source(fields)))),
        url=url if url.startswith(("http://", "https://")) else "",
    )


def _et_al(authors: str) -> str:
    return gettext("{authors} et al.", authors=authors)


def _source(fields: dict[str, str]) -> Iterator[str | None]:
    yield next((fields[name] for name in VENUES if name in fields), None)
    issue = f"({fields['number']})" if "number" in fields else ""
    yield fields["volume"] + issue if "volume" in fields else None
    yield fields.get("pages")
    yield None if "journal" in fields else fields.get("publisher")


def _plain(latex: str) -> str:
    """Return a field as Unicode, with any maths left between its dollar signs."""
    from pybtex.exceptions import PybtexError
    from pybtex.richtext import Text

    parts = re.split(r"(\$[^$]+\$)", latex)
    for at in range(0, len(parts), 2):
        words = re.sub(r"(?<!\\)%", r"\\%", parts[at])
        with suppress(
            PybtexError, ValueError
        ):  # Its braces may not match. They are taken out below.
            words = (
                Text.from_latex(words).render_as("text") if re.search(r"\\|--|~", words) else words
            )
        parts[at] = re.sub(r"\\[A-Za-z]+ ?|[{}]", "", words)
    return " ".join("".join(parts).split())
