"""The tables of contents and settings of Jupyter Book, MyST and Quarto, and plain folders."""

import pytest
from support.courses import notebook, write_course

from likelab.course.load import load_course
from likelab.course.projects.outline import is_course
from likelab.errors import BuildError
from likelab.pages.navigation import Navigation

PAGES = ["intro", "a", "ch/one", "ch/two", "more/p9", "more/p10", "secret"]


def book(folder, files, suffix=".md"):
    pages = {f"{name}{suffix}": f"# Page {name}\n" for name in PAGES}
    return load_course(write_course(folder, pages | files))


def outline(course):
    """Return the sidebar on one line, with what is under an item in brackets."""

    def line(item):
        under = f" [{', '.join(map(line, item.children))}]" if item.children else ""
        return f"{item.number} {item.title.removeprefix('Page ')}".strip() + under

    return ", ".join(map(line, Navigation(course).items))


@pytest.mark.parametrize(
    ("toc", "shown"),
    [
        (
            """
            format: jb-book
            root: intro
            parts:
            - caption: First
              numbered: true
              chapters:
              - file: a
                title: Short
                sections: [{file: ch/one.md}, {url: "https://example.org/", title: Away}]
            - caption: Second
              numbered: 1
              chapters:
              - file: ch/two
                sections: [{glob: more/*}]
            """,
            "First [1 Short [1.1 ch/one, Away]], Second [2 ch/two [more/p9, more/p10]]",
        ),
        (
            "{format: jb-book, root: intro, options: {numbered: true}, chapters: [{file: a}]}",
            "1 a",
        ),
        ("{format: jb-article, root: intro, sections: [{file: ch/two}, {file: a}]}", "ch/two, a"),
        (
            "{root: intro, subtrees: [{reversed: true, entries: [{glob: more/p*}]}]}",
            "more/p10, more/p9",
        ),
        (
            "[{file: intro, numbered: true}, {part: Old, chapters: [{file: a}]}, {file: ch/one}]",
            "Old [1 a], 2 ch/one",
        ),
    ],
)
def test_a_jupyter_books_contents(tmp_path, toc, shown):
    course = book(tmp_path, {"_toc.yml": toc})
    assert outline(course) == shown
    assert (course.home.title, course.home.name) == ("Page intro", "index")
    assert "secret" not in [page.name for page in course.pages]


def test_a_jupyter_books_settings(tmp_path):
    config = r"""
        title: Chance
        bibtex_bibfiles: [refs.bib]
        sphinx:
          config:
            language: pt_BR
            mathjax3_config: {tex: {macros: {RR: '\mathbb{R}', abs: ['|#1|', 1]}}}
    """
    files = {"_toc.yml": "root: intro", "_config.yml": config, "refs.bib": ""}
    course = book(tmp_path, files)
    assert (course.config.title, course.config.language) == ("Chance", "pt-BR")
    assert course.book.macros == {r"\RR": r"\mathbb{R}", r"\abs": "|#1|"}
    assert course.book.bibliography == [tmp_path / "refs.bib"]


def test_a_myst_projects_contents_and_settings(tmp_path):
    project = r"""
        extends: toc.yml
        project:
          title: Chance
          numbering: {title: true}
          exclude: [more/p10.md]
          math: {'\RR': '\mathbb{R}', '\E': {macro: '\mathrm{E}'}}
    """
    toc = """
        project:
          toc:
          - file: intro.md
          - title: Part
            children: [{pattern: "ch/*.md"}, {file: ch/one.md, children: [{pattern: "more/*"}]}]
          - {file: a.md, hidden: true}
    """
    course = book(tmp_path, {"myst.yml": project, "toc.yml": toc, "bib/refs.bib": ""})
    assert outline(course) == "Part [1 ch/two, 2 ch/one [2.1 more/p9]]"
    assert [lesson.name for lesson in course.lessons] == ["ch/two", "ch/one", "more/p9", "a"]
    assert course.book.macros == {r"\RR": r"\mathbb{R}", r"\E": r"\mathrm{E}"}
    assert course.book.bibliography == [tmp_path / "bib/refs.bib"]


def test_a_myst_project_with_no_contents_has_all_that_it_does_not_exclude(tmp_path):
    files = {"myst.yml": "project: {exclude: ['**/secret.md', more]}", "README.md": "# Welcome"}
    course = book(tmp_path, files)
    assert (course.home.title, outline(course)) == ("Welcome", "a, intro, ch [ch/one, ch/two]")


@pytest.mark.parametrize(
    ("project", "shown"),
    [
        (
            """
            book:
              chapters:
              - index.qmd
              - a.qmd
              - part: intro.qmd
                chapters: [ch/one.qmd, draft.qmd]
              - part: Later
                chapters: [{href: ch/two.qmd, text: Two}]
              appendices: [more/p9.qmd, more/p10.qmd]
            """,
            "1 a, intro [2 ch/one], Later [3 Two], Appendices [A more/p9, B more/p10]",
        ),
        (
            """
            website:
              navbar: {left: [index.qmd, {text: More, menu: [more/p9.qmd]}]}
              sidebar:
                contents: [a.qmd, "---", {section: Chapters, contents: ch/*}]
            """,
            "a, Chapters [ch/one, ch/two], More [more/p9]",
        ),
        ("project: {render: [index.qmd, ch/, '!ch/two.qmd']}", "ch [ch/one]"),
    ],
)
def test_a_quarto_projects_contents(tmp_path, project, shown):
    files = {"index.qmd": "# Preface {.unnumbered}", "draft.qmd": "---\ndraft: true\n---\n"}
    course = book(tmp_path, files | {"_quarto.yml": project}, ".qmd")
    assert (course.home.title, outline(course)) == ("Preface", shown)
    assert not {"secret", "draft"} & {page.name for page in course.pages}


def test_a_quarto_projects_macros_come_from_its_headers(tmp_path):
    project = "format: {html: {include-in-header: [head.html], include-before-body: macros.tex}}"
    files = {
        "head.html": r"""MathJax = {tex: {macros: {RR: "{\\bf R}", b: ['\\vec{#1}', 1]}}}""",
        "macros.tex": r"$$\newcommand{\P}[1]{\mathrm{P}(#1)} \DeclareMathOperator{\Var}{Var}$$",
    }
    assert book(tmp_path, files | {"_quarto.yml": project}).book.macros == {
        r"\RR": r"{\bf R}",
        r"\b": r"\vec{#1}",
        r"\P": r"\mathrm{P}(#1)",
        r"\Var": r"\operatorname{Var}",
    }


def test_a_clone_is_built_from_the_book_inside_it(tmp_path):
    files = {
        "README.md": "",
        "NOTES.md": "",
        "book/_toc.yml": "{root: intro, entries: [{file: ch/one}, {file: search}]}",
        "book/intro.md": "",
        "book/search.md": "",
        "book/ch/one.ipynb": notebook("1"),
    }
    course = load_course(write_course(tmp_path, files))
    assert is_course(tmp_path)
    assert [lesson.name for lesson in course.lessons] == ["ch/one", "search-page"]
    assert course.lessons[0].examples[0].folder == "book/ch"


def test_a_folder_with_no_lesson_at_its_top_takes_in_its_folders(tmp_path):
    files = dict.fromkeys(["w10/a.ipynb", "w9/b.ipynb", "_old/c.ipynb"], notebook("1"))
    files |= dict.fromkeys(["README.md", "w9/b.md", "data/x.csv", "data/x.md"], "")
    assert outline(load_course(write_course(tmp_path, files))) == "w9 [1 b], w10 [2 a]"


def test_a_course_publishes_its_folders_only_if_it_lists_them(tmp_path):
    files = {"a.md": "", "keys/k.ipynb": notebook("1"), "unit/u.ipynb": notebook("1")}
    course = load_course(write_course(tmp_path, files | {"course.toml": 'order = ["a", "unit"]'}))
    assert [lesson.name for lesson in course.lessons] == ["a", "unit/u"]
    assert "Not published as lessons: keys/k.ipynb." in course.notes[0]
    (tmp_path / "a.md").unlink()
    course = load_course(write_course(tmp_path, {"course.toml": 'order = ["unit"]'}))
    assert [lesson.name for lesson in course.lessons] == ["unit/u"]


def test_a_missing_chapter_is_a_warning_at_its_line(tmp_path):
    [warning] = book(tmp_path, {"_toc.yml": "root: intro\nentries:\n- file: ch/onne\n"}).warnings
    assert "_toc.yml:3: There is no chapter ch/onne.\n  Did you mean ch/one.md?" in str(warning)


def test_a_table_of_contents_cannot_reach_outside_the_course(tmp_path):
    files = {"b/_toc.yml": "{root: a, entries: [{file: ../out}]}", "b/a.md": "", "out.md": ""}
    course = load_course(write_course(tmp_path, files) / "b")
    assert not course.lessons
    assert "outside the course" in str(course.warnings[0])


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"_toc.yml": "root: a\n  b: c"}, "_toc.yml:2: This is not YAML"),
        ({"_toc.yml": ""}, "names no first page"),
        ({"_quarto.yml": "book: {chapters: [x.qmd]}"}, "Most of the chapters"),
        ({"a/myst.yml": "", "b/myst.yml": ""}, "several books"),
    ],
)
def test_a_book_that_cannot_be_read_says_why(tmp_path, files, told):
    with pytest.raises(BuildError, match=told):
        load_course(write_course(tmp_path, files))


def test_the_faults_of_all_lessons_are_told_together(tmp_path):
    files = {"a.md": "[x](x.md)\n\n[y](y.md)", "b.md": "```python riases\n1\n```"}
    with pytest.raises(BuildError, match=r"(?s)a\.md:1:.*a\.md:3:.*b\.md ==\n.*b\.md:1:"):
        load_course(write_course(tmp_path, files))
