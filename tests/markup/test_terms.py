"""Terms, the glossary, prerequisites, routes and split lessons."""

import re

import pytest

from likelab.errors import BuildError

DEFINES = """
# A
**Bold** text, [**prior**](b.md), **Standard
errors**, the **prior**, and again the **prior**.

```glossary
standard error; SE
  The sd of an {term}`estimate`, $s$.

prior
  What came [before](b.md).

  More.
Éstimate; estimate
  A guess.
density
  A curve.
```
"""


def lesson(title, front="", text=""):
    return f"---\nsummary: s\n{front}\n---\n# {title}\n\n{text}\n"


def test_a_term_is_marked_where_it_is_first_in_bold_and_outside_a_link(book):
    made = book({"a.md": DEFINES, "b.md": "# B"})
    assert [href for href, _ in made.links()] == [
        "b.html",
        "glossary.html#term-standard-error",
        "glossary.html#term-prior",
    ]
    assert (
        'the <a href="glossary.html#term-prior" class="term" id="defined-prior">' in made.html["a"]
    )
    assert "A guess" not in made.text()


def test_the_glossary_is_in_order_and_leads_back_to_each_lesson(book):
    made = book({"a.md": DEFINES, "b.md": "# B"})
    assert made.text("glossary") == (
        "D E P S D density A curve. Lesson: A E Éstimate (estimate) A guess. Lesson: A "
        "P prior What came before . More. Lesson: A "
        "S standard error (SE) The sd of an estimate , «s». Lesson: A"
    )
    assert [href for href, words in made.links("glossary") if words == "A"] == [
        *["a.html"] * 2,
        "a.html#defined-prior",
        "a.html#defined-standard-error",
    ]
    assert [page.name for page in made.course.lessons] == ["a", "b"]


def test_a_role_finds_a_term_by_any_name_or_plural_from_any_folder(book):
    uses = "{term}`se` {term}`Priors` {term}`densities` {term}`its\nspread <standard error>`"
    files = {"a.md": DEFINES, "b.md": "# B", "in/c.md": f"# C\n{uses} ``{{term}}`code` ``"}
    made = book(files | {"course.toml": 'order = ["a", "b", "in"]'})
    assert made.links("in/c") == [
        ("../glossary.html#term-SE", "se"),
        ("../glossary.html#term-prior", "Priors"),
        ("../glossary.html#term-density", "densities"),
        ("../glossary.html#term-standard-error", "its spread"),
    ]


def test_a_hyphen_finds_a_term_with_a_dash(book):
    made = book({"a.md": "{term}`q-q`\n```glossary\nQ\N{EN DASH}Q\n  A plot.\n```"})
    assert made.links() == [("glossary.html#term-Q%E2%80%93Q", "q-q")]


def test_an_authors_own_page_begins_the_glossary(book):
    own = "# Words\n\nRead these.\n\n```glossary\nmode\n  A peak.\n```"
    made = book({"a.md": "{term}`mode`", "glossary.md": own, "course.toml": 'pages = ["glossary"]'})
    assert made.text("glossary") == "Read these. M M mode A peak."
    assert [(page.title, page.number) for page in made.course.extras] == [("Words", "")]


def test_a_course_without_terms_has_no_glossary(book):
    assert list(book({"a.md": "# A\n**Bold**"}).html) == ["index", "a"]


def test_a_term_that_is_defined_again_is_reported_and_listed_once(book):
    made = book({"a.md": DEFINES, "b.md": "# B\n```glossary\nse\n  Again.\n```"})
    assert made.faults == ["The term se is already defined at a.md:7."]
    assert "Again" not in made.text("glossary")


ROUTED = {
    "a.md": lesson("A", "minutes: 10"),
    "b.md": lesson("B", "minutes: 25\nrequires: a"),
    "c.md": lesson("C", "minutes: 40\nrequires: [b, a]"),
    "course.toml": 'pages = ["about"]',
}


def rows(made):
    found = re.findall(r"<tr>(.*?)</tr>", made.html["about"])
    return [[re.sub("<.*?>", "", cell) for cell in row.split("</td>")[:-1]] for row in found[1:]]


def test_a_route_adds_up_its_lessons_and_says_what_it_assumes(book):
    made = book(ROUTED | {"about.md": "# Routes\n```route\nb\n\nc\n```"})
    assert rows(made) == [
        ["2. B", "1", "25", "0"],
        ["3. C", "1, 2", "40", "0"],
        ["Total", "", "65", "0"],
    ]
    assert made.text("about").endswith("This route assumes: A .")
    assert [href for href, _ in made.links("about")] == ["b.html", "c.html", "a.html"]


def test_an_empty_route_is_the_whole_course_and_follows_an_edit_to_a_lesson(book):
    before = book(ROUTED | {"about.md": "# Routes\n```route\n```"})
    assert [row[2] for row in rows(before)] == ["10", "25", "40", "75"]
    after = book({"a.md": lesson("A")})
    assert [row[2] for row in rows(after)] == ["", "25", "40", ""]


def test_a_link_follows_a_heading_into_the_second_part_of_a_split_lesson(book):
    made = book(
        {
            "a.md": lesson("A", "id: old", "## Summary"),
            "b.md": lesson("B", "split_from: a", "## Moved\n## Summary"),
            "c.md": "[x](a.md#moved) [y](a.md#summary)",
        }
    )
    assert made.links("c") == [("b.html#moved", "x"), ("a.html#summary", "y")]
    assert [page.saved_as for page in made.course.lessons] == ["old", "old", "c"]


@pytest.mark.parametrize(
    ("front", "text", "told"),
    [
        ("", "{term}`priro`", ["b.md:7:", "No glossary has the term priro", "Did you mean prior?"]),
        ("", "```glossary\nmode\nmean\n  Text\n```", ["b.md:8:", "mode has no definition"]),
        ("", "```glossary\n  Text\n```", ["b.md:8:", "has no term"]),
        ("", "```glossary\nmode\n  One\n  [x](no.md)\n```", ["b.md:10:", "leads to no lesson"]),
        ("minutes: an hour", "", ["b.md:3:", "'an hour'", "whole number"]),
        ("minuets: 5", "", ["b.md:3:", "Did you mean minutes?"]),
        ("requires: {a: 1}", "", ["b.md:3:", "List lessons"]),
        ("requires: [aa]", "", ["no such lesson", "Did you mean a?"]),
        ("requires: [c]", "", ["requires c, which does not come before it"]),
        ("requires: [a]", "```route\nb\na\n```", ["b.md:8:", "b requires a", "Put a above it"]),
        ("", "```route\na\ncc\n```", ["b.md:9:", "no lesson cc", "Did you mean c?"]),
        ("", "```route\na\na\n```", ["b.md:9:", "already on this route"]),
        ("split_from: cc", "", ["split_from is cc", "Did you mean c?"]),
        ("split_from: c", "```python id=x\n2\n```", ["example x has the same id as that at b.md"]),
    ],
)
def test_a_fault_has_its_place_and_remedy(book, front, text, told):
    with pytest.raises(BuildError) as raised:
        book({"a.md": DEFINES, "b.md": lesson("B", front, text), "c.md": "```python id=x\n1\n```"})
    assert [part for part in told if part not in str(raised.value)] == []


def test_a_page_that_course_toml_lists_must_exist(book):
    with pytest.raises(BuildError, match=r"(?s)course.toml:1: There is no page abuot.*about"):
        book(ROUTED | {"about.md": "# About", "course.toml": 'pages = ["abuot"]'})
