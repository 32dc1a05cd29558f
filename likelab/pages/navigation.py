"""The table of contents as pages show it: in the sidebar, and on the home page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup

from likelab.course.links.destinations import url_of
from likelab.course.model import Course, Entry
from likelab.course.settings import words
from likelab.pages.templates import templates


@dataclass(frozen=True, eq=False)
class Item:
    title: str
    children: list["Item"]
    page: str = ""
    url: str = ""
    number: str = ""
    summary: str = ""

    @cached_property
    def pages(self) -> set[str]:
        """Its own page's name, and those of all the pages under it."""
        return {self.page}.union(*(child.pages for child in self.children))


class Navigation:
    def __init__(self, course: Course) -> None:
        self.items = list(_items(course.book.contents, course))
        self.order = [item for item in _flattened(self.items) if item.page]
        self._positions = {item.page: at for at, item in enumerate(self.order)}
        self._macros: Any = templates().get_template("sidebar.html").module
        self._elsewhere: dict[tuple[Item, str], Markup] = {}

    def neighbours(self, page: str) -> list[tuple[str, Item]]:
        """Return the previous and the next page, each with its link's rel."""
        if (at := self._positions.get(page)) is None:
            return []
        near = [("prev", at - 1), ("next", at + 1)]
        return [(rel, self.order[other]) for rel, other in near if 0 <= other < len(self.order)]

    def sidebar(self, page: str, root: str) -> Markup:
        """Return the sidebar's list. Most of it is alike on all pages, and is rendered once."""

        def line(item: Item) -> Markup:
            is_here = page in item.pages
            if is_here or (item, root) not in self._elsewhere:
                inside = Markup().join(map(line, item.children))
                html = Markup(self._macros.line(item, root, inside, page if is_here else None))
                if is_here:
                    return html
                self._elsewhere[item, root] = html
            return self._elsewhere[item, root]

        return Markup().join(map(line, self.items))


def _items(entries: list[Entry], course: Course) -> Iterator[Item]:
    for entry in (entry for entry in entries if entry.is_listed):
        children = list(_items(entry.children, course))
        lesson = course.by_source.get(entry.source)
        if lesson and lesson is not course.home:
            title = entry.title or words(lesson.settings, "short_title") or lesson.title
            number = "" if re.match(r"\d[\d.]*[.:] ", title) else lesson.number  # It has its own.
            yield Item(title, children, lesson.name, url_of(lesson.name), number, lesson.summary)
        elif urlsplit(entry.url).scheme in ("http", "https", "mailto"):
            yield Item(entry.title or entry.url, children, url=entry.url)
        elif entry.title and children and not lesson:
            yield Item(entry.title, children)
        else:
            yield from children


def _flattened(items: list[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from _flattened(item.children)
