"""Read an exercise from its Markdown file."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
from markdown_it.tree import SyntaxTreeNode as Node

from likelab.cache import digest
from likelab.course.markdown import expanded, tokenize
from likelab.course.model import Answer, Exercise, Mistake, Place, Text
from likelab.course.syntax.fences import language
from likelab.course.syntax.typos import refuse_typos
from likelab.course.text import read_text
from likelab.errors import CourseError, suggest

SECTIONS = ("Starter", "Hints", "Solution", "Checks", "Other right answers", "Known mistakes")
NEEDED = ("Starter", "Solution", "Checks")


def load_exercise(path: Path) -> Exercise:
    return exercise_from(read_text(path), path)


def exercise_from(markdown: str, path: Path) -> Exercise:
    """Read an exercise, or raise CourseError at its first fault."""
    exercise = _File(path, markdown).exercise()
    refuse_typos(exercise.walk())
    return exercise


def _definitions(code: str) -> list[tuple[str | None, str]]:
    """Return the name and source of some code's imports, functions, classes and CONSTANTS."""
    lines, found = code.split("\n"), list[tuple[str | None, str]]()
    for node in ast.parse(code).body:
        first, name = node.lineno, None
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                first, name = min(n.lineno for n in (node, *node.decorator_list)), node.name
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                name = ast.unparse(target)
                if not name.isupper():
                    continue
            case ast.Import() | ast.ImportFrom():
                pass
            case _:
                continue
        found.append((name, "\n".join(lines[first - 1 : node.end_lineno])))
    return found


def _with_definitions(code: str, solution: str) -> str:
    """Put in front of some code whatever definitions of the solution it does not replace."""
    own = _definitions(code)
    replaced = {name for name, _ in own if name}
    missing = [d[1] for d in _definitions(solution) if d[0] not in replaced and d not in own]
    return "\n\n".join([*missing, code])


def _start(node: Node) -> int:
    assert node.map
    return node.map[0] + 1


@dataclass(frozen=True)
class _Section:
    title: str
    line: int
    nodes: list[Node]


def _split(nodes: list[Node], marker: str) -> tuple[list[Node], list[_Section]]:
    """Return what comes before the first heading of a level, and the section under each."""
    sections = [_Section("", 1, [])]
    for node in nodes:
        if node.type == "heading" and node.markup == marker:
            sections.append(_Section(node.children[0].content.strip(), _start(node), []))
        else:
            sections[-1].nodes.append(node)
    return sections[0].nodes, sections[1:]


def _is_code(node: Node) -> bool:
    if node.token is None or node.type != "fence":
        return False
    return language(node.token) == "python" and "static" not in re.findall(r"\w+", node.info)


class _File:
    """An exercise's text, read one part at a time."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.lines = path, text.split("\n")
        self.version = digest(path.name, text)
        self.nodes = Node(tokenize(text, Place(path))).children

    def fault(self, line: int, problem: str, remedy: str) -> CourseError:
        return CourseError(self.path, line, problem, remedy)

    def exercise(self) -> Exercise:
        opening, found = _split(self.nodes, "##")
        settings = opening.pop(0) if opening and opening[0].type == "front_matter" else None
        required = settings is not None and self.required(settings)
        before, titles = _split(opening, "#")
        if before or len(titles) != 1 or not titles[0].title or not titles[0].nodes:
            line = _start(before[0]) if before else titles[-1].line if titles else 1
            problem = "An exercise opens with one title and then its statement."
            raise self.fault(line, problem, "Begin with `# Title`, and say under it what to do.")
        sections = self.sections(found)
        starter = self.only_code(sections["Starter"])
        if stray := [node for node in sections["Starter"].nodes if not _is_code(node)]:
            problem = "Text under Starter would never be shown."
            raise self.fault(_start(stray[0]), problem, "Move it to the statement.")
        solution = self.parsed(self.only_code(sections["Solution"]))
        checks = self.parsed(self.only_code(sections["Checks"]))
        others = [self.parsed(answer) for answer in self.code(sections["Other right answers"])]
        return Exercise(
            id=unicodedata.normalize("NFC", self.path.stem),
            path=self.path,
            version=self.version,
            title=titles[0].title,
            required=required,
            statement=self.text(titles[0].nodes),
            starter=starter.code,
            starter_line=starter.line,
            hints=tuple(self.hints(sections["Hints"])),
            explanation=self.text(sections["Solution"].nodes),
            solution=solution.code,
            solution_line=solution.line,
            definitions="\n\n".join(source for _, source in _definitions(solution.code)) + "\n",
            checks=checks.code,
            checks_line=checks.line,
            alternatives=tuple(
                Answer(_with_definitions(a.code, solution.code), a.line) for a in others
            ),
            mistakes=tuple(self.mistakes(sections["Known mistakes"], solution.code)),
        )

    def required(self, node: Node) -> bool:
        try:
            settings = yaml.safe_load(node.content) or {}
        except (yaml.YAMLError, ValueError):
            settings = None
        if not isinstance(settings, dict):
            raise self.fault(2, "The front matter is not `name: value`.", "Write `required: true`.")
        for key in settings.keys() - {"required"}:
            raise self.fault(2, f"Unknown setting {key}.", suggest(str(key), ["required"]))
        required = settings.get("required", False)
        if not isinstance(required, bool):
            raise self.fault(2, f"required is {required!r}.", "Write true or false.")
        return required

    def sections(self, found: list[_Section]) -> dict[str, _Section]:
        sections: dict[str, _Section] = {}
        for section in found:
            name = " ".join(section.title.split()).capitalize()
            if name not in SECTIONS:
                raise self.fault(section.line, f"Unknown section {name}.", suggest(name, SECTIONS))
            if name in sections:
                remedy = f"Join it to the one on line {sections[name].line}."
                raise self.fault(section.line, f"A second section is called {name}.", remedy)
            sections[name] = section
        for name in NEEDED:
            if name not in sections:
                remedy = f"Add `## {name}` with a python block under it."
                raise self.fault(1, f"The section {name} is missing.", remedy)
        return {name: sections.get(name, _Section(name, 1, [])) for name in SECTIONS}

    def source(self, nodes: list[Node]) -> list[str]:
        assert nodes[-1].map
        return self.lines[_start(nodes[0]) - 1 : nodes[-1].map[1]]

    def text(self, nodes: list[Node]) -> Text:
        """Return some blocks as a text that has footnotes of its own."""
        tokens = [token for node in nodes for token in node.to_tokens()]
        return Text(expanded(tokens, Place(self.path, _start(nodes[0]))))

    def code(self, section: _Section) -> list[Answer]:
        return [Answer(node.content, _start(node) + 1) for node in section.nodes if _is_code(node)]

    def only_code(self, section: _Section) -> Answer:
        blocks = self.code(section)
        if not blocks:
            remedy = "Put the code between ```python and ```."
            raise self.fault(section.line, f"{section.title} has no python block.", remedy)
        if len(blocks) > 1:
            remedy = "Join them, or mark those that only illustrate as `python static`."
            raise self.fault(blocks[1].line - 1, f"{section.title} has two python blocks.", remedy)
        return blocks[0]

    def parsed(self, block: Answer) -> Answer:
        try:
            ast.parse(block.code)
        except SyntaxError as error:
            line = block.line + (error.lineno or 1) - 1
            remedy = "Correct it, in syntax that Python 3.11 accepts."
            raise self.fault(line, f"This is not valid Python: {error.msg}.", remedy) from None
        return block

    def hints(self, section: _Section) -> Iterator[Text]:
        for node in section.nodes:
            if node.type not in ("ordered_list", "bullet_list"):
                remedy = "Number each hint, and indent its later lines to match its first."
                raise self.fault(_start(node), "This is outside the list of hints.", remedy)
            for item in node.children:
                if not item.children:
                    raise self.fault(_start(item), "This hint is empty.", "Write it or remove it.")
                for tags in (child.nester_tokens for child in item.children):
                    for tag in tags or ():
                        tag.hidden = False  # A tight list hides the tags of its paragraphs.
                yield self.text(item.children)

    def mistakes(self, section: _Section, solution: str) -> Iterator[Mistake]:
        before, named = _split(section.nodes, "###")
        if unnamed := [node for node in before if _is_code(node)]:
            remedy = "Put `### Its name` and a message above it."
            raise self.fault(_start(unnamed[0]), "This mistake has no name.", remedy)
        seen = set()
        for part in named:
            name = "-".join(re.findall(r"\w+", part.title.lower()))
            if not name or name in seen:
                problem = f"The name {part.title!r} does not set this mistake apart."
                raise self.fault(part.line, problem, "Give each one different words.")
            seen.add(name)
            prose = [line for n in part.nodes if not _is_code(n) for line in self.source([n])]
            if not prose:
                remedy = "Under its name, write what the reader should be told."
                raise self.fault(part.line, f"The mistake {name} has no message.", remedy)
            block = self.parsed(self.only_code(part))
            message = " ".join(" ".join(prose).split())
            yield Mistake(name, message, _with_definitions(block.code, solution), block.line)
