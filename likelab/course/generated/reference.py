"""Write the library's reference as Markdown, from its docstrings, with the source of stats."""

import ast
import doctest
import importlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from likelab.course.generated.messages import escaped, heading, parse_with_anchors
from likelab.course.generated.reference_prelude import prelude_reference
from likelab.course.lesson import lesson_from, lesson_from_tokens
from likelab.course.model import Lesson, Place
from likelab.paths import PYCORE
from pycore import stats
from pycore.language import gettext, join_and, pgettext

Definition = ast.FunctionDef | ast.ClassDef


def reference_pages(folder: Path) -> list[Lesson]:
    """Return the reference, and a page for the source of each module."""
    sources = {
        _module_name(path): path.read_text(encoding="utf-8")
        for path in sorted((PYCORE / "stats").rglob("*.py"))
        if path.stem != "__init__" or path.parent.name in stats.MODULES
    }
    main = folder / "library.md"
    tokens = parse_with_anchors("\n\n".join(_reference(sources)), Place(main))
    pages = [lesson_from_tokens(tokens, main)]
    for name, source in sources.items():
        page = lesson_from("\n\n".join(_source_page(name, source)), folder / _page_name(name))
        pages.append(replace(page, is_source=True))
    return pages


def _module_name(path: Path) -> str:
    """Return a file's dotted name within pycore.stats, such as `numerics.linalg`."""
    parts = path.relative_to(PYCORE / "stats").with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _home(value: object) -> str:
    """Return the dotted name of the module that defines a function or a class."""
    return value.__module__.removeprefix("pycore.stats.")


def _page_name(module: str) -> str:
    return f"library-{module.rpartition('.')[2]}.md"


def _reference(sources: dict[str, str]) -> Iterator[str]:
    definitions = {
        (module, node.name): node
        for module, source in sources.items()
        for node in ast.parse(source).body
        if isinstance(node, Definition)
    }
    yield heading(1, gettext("The library"), "the-library")
    yield from _docstring(stats.__doc__ or "", "stats", [])
    links = (f"[`{name}`](#{name})" for name in ("plot", "slider", "read_table"))
    yield escaped(gettext("{names} need no import.", names=join_and(links)))
    for module_name in stats.MODULES:
        module = importlib.import_module(f"pycore.stats.{module_name}")
        yield f"## {module_name}"
        yield from _docstring(module.__doc__ or "", module_name, module.__all__)
        if plain := getattr(module, "PLAIN", ()):
            words = gettext("Plain versions in {module}", module=f"`{module_name}`")
            yield heading(3, words, f"plain-versions-in-{module_name}")
            yield from _plain_versions(plain, sources, definitions)
        for name in sorted(module.__all__, key=lambda name: name[0].isupper()):
            value = getattr(module, name)
            home = _home(value)
            node = definitions[home, name]
            title = name if name in stats.__all__ else f"{module_name}.{name}"
            words = escaped(pgettext("source code", "Source"))
            link = f"[{words}]({_page_name(home)}#source-{name})"
            yield f"### `{title}`"
            yield f"`{title}{_signature(node)}` · {link}" if _signature(node) else link
            yield from _docstring(ast.get_docstring(node) or "", module_name, module.__all__, title)
            for method in filter(_is_public, node.body if isinstance(node, ast.ClassDef) else []):
                assert isinstance(method, ast.FunctionDef)
                yield f"**`.{method.name}`**`{_signature(method)}`".replace("``", "")
                text = ast.get_docstring(method) or ""
                yield from _docstring(text, module_name, module.__all__, f"{title}.{method.name}")
    yield from prelude_reference()
    yield heading(2, gettext("All the source"), "all-the-source")
    in_folders = sorted(sources, key=lambda name: name.rpartition(".")[0])
    for _, names in groupby(in_folders, key=lambda name: name.rpartition(".")[0]):
        yield ", ".join(f"[{name}]({_page_name(name)})" for name in names)


def _plain_versions(
    functions: Sequence[Callable[..., object]],
    sources: dict[str, str],
    definitions: dict[tuple[str, str], Definition],
) -> Iterator[str]:
    """Yield the source of each function, and after those of one file their examples as cells."""
    for home, group in groupby(functions, key=_home):
        nodes = [definitions[home, function.__name__] for function in group]
        link = f"[`{home}`]({_page_name(home)})"
        yield escaped(gettext("The module {name} opens with this code.", name=link))
        codes = (ast.get_source_segment(sources[home], node) or "" for node in nodes)
        code = "\n\n\n".join(_without_examples(code) for code in codes)
        yield f"````python static\n{code}\n````"
        members = [name for module, name in definitions if module == home]
        for node in nodes:
            _, prompt, examples = (ast.get_docstring(node) or "").partition(">>> ")
            yield from _docstring(prompt + examples, home, members, f"plain.{home}.{node.name}")


def _without_examples(code: str) -> str:
    """Return a function's source without the examples that end its docstring."""
    shortened = re.sub(r'(?s)\n\n    >>> .*?(?=\n    """)', "", code)
    return re.sub(r'(?m)^(    """.+)\n    """$', r'\1"""', shortened)


def _is_public(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.FunctionDef) and node.name[0] != "_" and bool(ast.get_docstring(node))
    )


def _signature(node: Definition) -> str:
    """Return the parameters of a function or of a class's __init__, without their types."""
    if isinstance(node, ast.ClassDef):
        inits = [n for n in node.body if isinstance(n, ast.FunctionDef) and n.name == "__init__"]
        return _signature(inits[0]) if inits else ""
    if any(ast.unparse(decorator).endswith("property") for decorator in node.decorator_list):
        return ""
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    return "({})".format(re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(node.args)))


def _docstring(text: str, module: str, members: list[str], title: str = "") -> Iterator[str]:
    """Yield a docstring's prose, and then its examples as one cell."""
    parts = doctest.DocTestParser().parse(text)
    for part in parts:
        if isinstance(part, str) and part.strip():
            yield re.sub(r"(?m)^(?! {4}).*", lambda line: _as_typed(line[0]), part.strip("\n"))
    if examples := [part for part in parts if isinstance(part, doctest.Example)]:
        code = "".join(_printing(example) for example in examples)
        raises = " raises" if any(example.exc_msg for example in examples) else ""
        imports = "".join(_imports(code, module, members))
        yield f"```python id={(title or module).replace('.', '-')}{raises}\n{imports}{code}```"


def _as_typed(prose: str) -> str:
    """Keep what is outside `code` from being read as Markdown or HTML."""
    return re.sub(r"`[^`]*`|[*_<$\[]", lambda m: m[0] if m[0][0] == "`" else "\\" + m[0], prose)


def _printing(example: doctest.Example) -> str:
    """Return an example's source, made to print what a prompt would have echoed."""
    source = example.source.strip()
    is_bare = isinstance(ast.parse(source).body[-1], ast.Expr) and not source.startswith("print(")
    if is_bare and example.want and "#" not in source:
        return f"print({source})\n"
    return example.source


def _imports(code: str, module: str, members: list[str]) -> Iterator[str]:
    nodes = list(ast.walk(ast.parse(code)))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    used -= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    used -= {node.name for node in nodes if isinstance(node, ast.alias)}
    used -= {node.arg for node in nodes if isinstance(node, ast.arg)}
    if shared := sorted(used.intersection(stats.__all__)):
        yield f"from pycore.stats import {', '.join(shared)}\n"
    if own := sorted(used.intersection(members) - set(shared)):
        yield f"from pycore.stats.{module} import {', '.join(own)}\n"
    if shared or own:
        yield "\n"


def _source_page(name: str, source: str) -> Iterator[str]:
    yield f"# pycore.stats.{name}"
    yield escaped(gettext("The source of one module of [the library]({url}).", url="library.md"))
    starts = {
        min(n.lineno for n in (node, *node.decorator_list)): node.name
        for node in ast.parse(source).body
        if isinstance(node, Definition)
    }
    lines, owner = [], ""
    for number, line in enumerate(source.split("\n"), 1):
        owner = starts.get(number, owner)
        lines.append((owner, line))
    for owner, part in groupby(lines, key=lambda pair: pair[0]):
        code = "\n".join(line for _, line in part).strip()
        yield f'<span id="source-{owner}"></span>\n\n````python static\n{code}\n````'
