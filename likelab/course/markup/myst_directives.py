"""What each of MyST's directives becomes, with those of sphinx-design, -exercise and -proof."""

import csv
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from string import ascii_lowercase
from textwrap import dedent
from urllib.parse import quote

from markdown_it.token import Token

from likelab.course.markdown import plain_text
from likelab.course.markup.cells import evaluated, mapping, with_options
from likelab.course.markup.directives import Directive
from likelab.course.markup.hiding import is_hidden, without_marked
from likelab.course.markup.html import tidied
from likelab.course.markup.pictures import embed, picture
from likelab.course.markup.reader import Reader
from likelab.course.markup.syntax import classes
from likelab.course.model import Place
from likelab.course.syntax import elements as make
from likelab.course.syntax.elements import TONES, Target, Tokens, element, line, markdown, text
from likelab.course.syntax.kinds import kind_name
from likelab.course.syntax.terms import entries_in, term_label
from pycore.language import gettext

DIAGRAMS = ("mermaid", "graphviz", "digraph", "tikz", "plantuml", "uml")
"""Unknown directives whose content is not Markdown."""
FOR_THE_WEB = {"html", "format_html", "builder_html"}
"""The tags that Sphinx sets for a web page."""

Handler = Callable[[Reader, Directive], Tokens]
DIRECTIVES: dict[str, Handler] = {}


def directive(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        DIRECTIVES.update(dict.fromkeys(names.split(), handler))
        return handler

    return register


def expand(reader: Reader, given: Directive) -> Tokens:
    handler = _statement if given.name.startswith("prf:") else DIRECTIVES.get(given.name, _unknown)
    return handler(reader, given)


def body_of(reader: Reader, given: Directive) -> Tokens:
    return without_marked(reader.blocks(given.body, given.body_place), reader.hide)


def _unknown(reader: Reader, given: Directive) -> Tokens:
    body = [make.listing(given.body)] if given.name in DIAGRAMS else body_of(reader, given)
    title = make.paragraph(line(text(given.argument))) if given.argument else []
    return [
        make.unknown(f"{{{given.name}}}", given.place),
        *make.anchor(given.label),
        *title,
        *body,
    ]


@directive("code-cell")
def _cell(reader: Reader, given: Directive) -> Tokens:
    options = {
        key: mapping(f"key: {value}").get("key", value) if isinstance(value, str) else value
        for key, value in given.options.items()
    }
    if isinstance(tags := options.get("tags"), str):
        options["tags"] = tags.replace(",", " ").split()

    def cell(code: str, place: Place) -> Tokens:
        token = make.listing(code.lstrip("\n"))
        token.meta["place"] = place.down(len(code) - len(token.content))
        return with_options(token, options)

    if "load" in options:
        return reader.include(str(options["load"]), given.place, cell)
    return cell(given.body, given.body_place)


@directive("code code-block sourcecode")
def _code(reader: Reader, given: Directive) -> Tokens:
    tokens = [make.listing(given.body.strip("\n"), given.argument)]
    if caption := given.option_line("caption") or given.option_line("filename"):
        return make.captioned("Listing", tokens, caption, [given.label], numbered=bool(given.label))
    return make.anchor(given.label) + tokens


@directive("include literalinclude")
def _include(reader: Reader, given: Directive) -> Tokens:
    language = (
        given.options.get("language") or given.options.get("lang") or given.options.get("code")
    )

    def read(source: str, place: Place) -> Tokens:
        if not (source := given.selected(source)):
            problem = f"The part of {given.argument} that is to be included is not in it."
            return [make.fault(given.place, problem, "Check the options.")]
        if given.name == "literalinclude" or language or given.flag("literal"):
            name = str(language or place.path.suffix[1:])
            return _code(reader, replace(given, argument=name, body=dedent(source)))
        return reader.document(source, place)

    return reader.include(given.argument, given.place, read)


@directive("math")
def _maths(reader: Reader, given: Directive) -> Tokens:
    tex = f"{given.argument}\n{given.body}".strip()
    if "\\begin" not in tex:  # Sphinx sets each paragraph on a line of its own.
        tex = re.sub(r"\n\s*\n", r" \\\\ ", tex)
    return [Token("math_block", "math", 0, content=tex, meta={"label": given.label})]


@directive(" ".join([*TONES, "admonition versionadded versionchanged deprecated"]))
def _callout(reader: Reader, given: Directive) -> Tokens:
    names = {"seealso": "See also", "versionadded": "Added in", "versionchanged": "Changed in"}
    usual = [line(text(kind_name(names.get(given.name, given.name.capitalize()))))]
    title, body = given.title, body_of(reader, given)
    if given.name.startswith(("version", "deprecated")):
        title = [*usual, line(text(" ")), *title]
    elif title and given.name != "admonition" and _begins_the_text(given):
        title, body = [], reader.blocks(f"{given.argument}\n{given.body}", given.place)
    elif not title and body and body[0].type == "heading_open":
        title, body = [body[1]], body[3:]
    tone = next(
        (TONES[name] for name in (*classes(given.options), given.name) if name in TONES), "note"
    )
    is_open = given.flag("open") or "toggle-shown" in classes(given.options)
    made = make.box(tone, title or usual, body, folds=given.folds, is_open=is_open)
    return make.anchor(given.label, Target(title=(title or usual)[0])) + made


def _begins_the_text(given: Directive) -> bool:
    """To Sphinx, what follows {note} is the start of the text. To Jupyter Book 2 it is a title."""
    words, rest = given.argument, given.body.strip()
    return len(words) > 80 or words.endswith(".") or not rest or rest[0].islower()


@directive("dropdown toggle details")
def _dropdown(reader: Reader, given: Directive) -> Tokens:
    is_open = given.flag("open") or given.flag("show")
    made = make.box("plain", given.title, body_of(reader, given), folds=True, is_open=is_open)
    return make.anchor(given.label, Target(title=next(iter(given.title), None))) + made


@directive("margin sidebar aside topic")
def _aside(reader: Reader, given: Directive) -> Tokens:
    style = "plain" if given.name == "topic" else "margin"
    return make.anchor(given.label) + make.box(style, given.title, body_of(reader, given))


@directive("card grid-item-card panels")
def _card(reader: Reader, given: Directive) -> Tokens:
    title = given.title
    if address := str(given.options.get("link", "")):
        address = "#" + address if given.options.get("link-type") == "ref" else address
        title = [markdown(f"[{given.argument}](<{address}>)", given.place)]
    parts = [given.options.get("header"), re.sub(r"(?m)^(\^{3,}|\+{3,}) *$", "", given.body)]
    source = "\n\n".join(str(part) for part in (*parts, given.options.get("footer")) if part)
    return make.anchor(given.label) + make.box(
        "plain", title, reader.blocks(source, given.body_place)
    )


@directive("grid card-carousel")
def _grid(reader: Reader, given: Directive) -> Tokens:
    count = int((re.findall(r"\d+", given.argument) or [2])[-1])
    return make.columns(count, make.siblings(body_of(reader, given)))


@directive("div container grid-item block")
def _div(reader: Reader, given: Directive) -> Tokens:
    names = [*classes(given.options), *given.argument.split()]
    if is_hidden({"class": names}):
        return reader.hide(body_of(reader, given))
    if tone := next((name for name in names if name in TONES), None):
        return _callout(reader, replace(given, name=tone, argument=""))
    if {"toggle", "dropdown"} & {*names}:
        return _dropdown(reader, replace(given, argument=""))
    return make.anchor(given.label) + element("div", "", body_of(reader, given))


@directive("tab-set tabs tab-set-code")
def _tabs(reader: Reader, given: Directive) -> Tokens:
    pages: list[tuple[Tokens, Tokens]] = []
    others: Tokens = []
    chosen = 0
    for block in make.siblings(body_of(reader, given)):
        if tab := block[-1].meta.get("tab"):
            chosen = len(pages) if tab.flag("selected") else chosen
            pages.append((tab.title, block[-1].meta["body"]))
        elif given.name == "tab-set-code" and block[-1].type == "fence":
            pages.append(([line(text(block[-1].info))], block))
        else:
            others += block
    return others + make.tabs(f"tabs-{next(reader.serial)}", pages, chosen)


@directive("tab-item tab tabbed group-tab code-tab")
def _tab(reader: Reader, given: Directive) -> Tokens:
    """Return a titled box, which a set of tabs round it takes apart."""
    is_code = given.name == "code-tab"
    body = [make.listing(given.body, given.argument)] if is_code else body_of(reader, given)
    made = make.box("plain", given.title, body := make.anchor(given.label) + body)
    made[-1].meta = {"tab": given, "body": body}
    return made


@directive("image")
def _image(reader: Reader, given: Directive) -> Tokens:
    made = picture(quote(given.argument, "/:#?&=%*+,;@"), given.options)
    return make.anchor(given.label) + element("div", "illustration", [line(*made)])


@directive("figure figure-md subfigure glue:figure eval:figure iframe video youtube vimeo")
def _figure(reader: Reader, given: Directive) -> Tokens:
    blocks, label, address = make.siblings(body_of(reader, given)), given.label, given.argument
    if given.name == "glue:figure":
        shown = [make.pasted(address, form="output")]
    elif given.name == "eval:figure":
        shown = [line(evaluated(address, "output"))]
    elif given.name in ("iframe", "video", "youtube", "vimeo"):
        site = {"youtube": "https://youtu.be/", "vimeo": "https://vimeo.com/"}.get(given.name, "")
        address = address if "/" in address else site + address
        shown = make.paragraph(line(*embed(address, str(given.options.get("title", "")))))
        if not blocks:
            return make.anchor(label) + shown
    elif given.name == "figure" and address:
        shown = _image(
            reader, replace(given, options=given.options | {"label": "", "name": "", "id": ""})
        )
    else:  # The pictures are in the body, and its first paragraph of words is the caption.
        label = label or (address if given.name == "figure-md" else None)
        words = [
            b
            for b in blocks
            if b[0].type == "paragraph_open" and not re.match(r"!\[|<img", b[1].content)
        ]
        shown = [token for block in blocks if not any(block is w for w in words) for token in block]
        blocks = words
        shown = _subfigures(shown, label) if given.name != "figure-md" else shown
    caption = make.unwrapped([token for block in blocks for token in block])
    numbered = given.is_numbered and bool(caption or label)
    return make.captioned("Figure", shown, caption, [label], numbered=numbered)


def _subfigures(tokens: Tokens, label: str | None) -> Tokens:
    """Make a lettered part of each picture in a figure's body, if there are several."""
    parts: list[tuple[Tokens, Tokens]] = []
    for block in make.siblings(tokens):
        if block[0].type != "paragraph_open":
            parts.append((block, []))
            continue
        place = block[0].meta["place"]
        for typed in re.split(r"\n(?=!\[)", block[1].content):
            alt = re.match(r"!\[(.+)\]\(", typed)
            shown = element("div", "illustration", [markdown(typed, place)])
            parts.append((shown, [markdown(alt[1], place)] if alt else []))
    if len(parts) < 2:
        return tokens
    figures = [
        shown
        if any(token.type == "number" for token in shown)
        else make.captioned(
            "Figure", shown, caption, [label and f"{label}-{letter}"], numbered=True
        )
        for letter, (shown, caption) in zip(cycle(ascii_lowercase), parts, strict=False)
    ]
    return make.columns(2, figures)


@directive("table list-table csv-table")
def _table(reader: Reader, given: Directive) -> Tokens:
    def from_csv(source: str, place: Place) -> Tokens:
        header = [str(given.options["header"])] if "header" in given.options else []
        delimiter = str(given.options.get("delim", ","))
        delimiter = {"tab": "\t", "space": " "}.get(delimiter, delimiter[:1] or ",")
        lines = header + source.strip().splitlines(keepends=True)
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        cells = [[[markdown(cell, place)] for cell in row] for row in rows if row]
        return make.table(cells, given.whole_number("header-rows", 0) + len(header))

    if given.name == "csv-table" and "file" in given.options:
        body = reader.include(str(given.options["file"]), given.place, from_csv)
    elif given.name == "csv-table":
        body = from_csv(given.body, given.body_place)
    else:
        body = body_of(reader, given)
    if given.name == "list-table":
        body = make.list_table(body, given.whole_number("header-rows", 0))
    numbered = given.is_numbered and bool(given.argument or given.label)
    return make.captioned("Table", body, given.title, [given.label], numbered=numbered)


def _theorem(given: Directive, body: Tokens) -> Tokens:
    kind = str(given.options.get("kind") or given.name.removeprefix("prf:")).capitalize()
    numbered = given.is_numbered and kind != "Proof"
    title = next(iter(given.title), None)
    style = "proof" if kind == "Proof" else "statement"
    return make.statement(
        kind, title, body, given.label, numbered=numbered, folds=given.folds, style=style
    )


def _solution(given: Directive, body: Tokens) -> Tokens:
    exercise = make.link("#" + quote(given.argument), style="number") if given.argument else []
    words = (
        gettext("Solution to {exercise}", exercise=make.SLOT) if exercise else gettext("Solution")
    )
    title = line(*make.sentence(words, exercise))
    made = make.box("tip worked", [title], body, folds=given.folds, is_open=given.flag("open"))
    return make.anchor(given.label, Target(title=title)) + made


def statement_box(given: Directive, body: Tokens) -> Tokens:
    """Return an exercise, a solution or a theorem. Its body may lie between -start and -end."""
    return (_solution if given.name == "solution" else _theorem)(given, body)


@directive("exercise solution proof theorem lemma definition corollary")
def _statement(reader: Reader, given: Directive) -> Tokens:
    return statement_box(given, body_of(reader, given))


@directive("glossary")
def _glossary(reader: Reader, given: Directive) -> Tokens:
    source = re.sub(r"(?m)^(%|\.\. ).*\n|(?s:<!--.*?-->)", "", dedent(given.body))
    if re.search(r"(?m)^( *: |```|:::|<div)", source):
        tokens = body_of(reader, given)
    else:  # As in reStructuredText: each term, and then its definition indented.
        inside: Tokens = []
        for _, term, meaning in entries_in(source):
            inside += element("dt", "", [markdown(term, given.place)])
            inside += element("dd", "", reader.blocks(meaning, given.place)) if meaning else []
        tokens = element("dl", "", inside)
    result: Tokens = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and (before.tag, before.nesting) == ("dt", 1):
            term = plain_text(line(*tidied(reader.parse_line(token.content, given.place))))
            result += make.anchor(term_label(term), Target("Term", token))
        result.append(token)
    return result


@directive("epigraph pull-quote highlights blockquote")
def _quotation(reader: Reader, given: Directive) -> Tokens:
    source = re.sub(r"(?m)^(?:---?|—) +(?=\S)", "\n— ", f"{given.argument}\n{given.body}")
    return element("blockquote", "", reader.blocks(source, given.place))


@directive("rubric centered")
def _rubric(reader: Reader, given: Directive) -> Tokens:
    return make.anchor(given.label) + make.paragraph(*element("b", "", given.title))


@directive("button-link button-ref")
def _button(reader: Reader, given: Directive) -> Tokens:
    return make.paragraph(markdown(f"[{given.body.strip()}](<{given.argument}>)", given.place))


@directive("only ifconfig")
def _only(reader: Reader, given: Directive) -> Tokens:
    is_shown = given.name == "only" and given.holds_for(FOR_THE_WEB)
    return body_of(reader, given) if is_shown else reader.hide(body_of(reader, given))


@directive("raw")
def _raw(reader: Reader, given: Directive) -> Tokens:
    is_html = "html" in given.argument.lower().split()
    return reader.block(Token("html_block", "", 0, content=given.body)) if is_html else []


@directive("glue glue: glue:any glue:md glue:math embed")
def _pasted(reader: Reader, given: Directive) -> Tokens:
    value = make.pasted(given.argument.removeprefix("#"), form="output")
    return [*make.anchor(given.label), value]


@directive("eval")
def _value(reader: Reader, given: Directive) -> Tokens:
    return [line(evaluated(given.argument or given.body, "output"))]


@directive("line-block")
def _lines(reader: Reader, given: Directive) -> Tokens:
    return make.paragraph(markdown(given.body.strip().replace("\n", "\\\n"), given.body_place))


@directive("eval-rst")
def _restructured(reader: Reader, given: Directive) -> Tokens:
    """Show reStructuredText as it is typed, less its comments and what is not for this reader."""

    def shown(block: re.Match[str]) -> str:
        name, is_directive, argument = (part.strip() for part in block[2].partition("::"))
        is_unseen = DIRECTIVES.get(name) is _nothing or ":hidden:" in block[0]
        if name in ("only", "ifconfig", "raw"):
            is_unseen = not replace(given, argument=argument).holds_for(FOR_THE_WEB)
        is_comment = not is_directive and not name.startswith("[")
        return "" if is_unseen or is_comment else block[0]

    source = given.body
    for indent in sorted(set(re.findall(r"(?m)^( *)\.\.\s", source))):
        source = re.sub(rf"(?m)^({indent})\.\.(?!\S)(.*)(?:\n(?:\1 .*| *$))*", shown, source)
    listing = make.listing(source.strip("\n"), "rst")
    return [make.unknown("{eval-rst}", given.place), listing] if source.strip() else []


@directive("bibliography footbibliography")
def _bibliography(reader: Reader, given: Directive) -> Tokens:
    is_local = given.name != "bibliography" or "docname" in str(given.options.get("filter"))
    return [Token("bibliography", "", 0, meta={"is_local": is_local, "all": given.flag("all")})]


@directive("""index show-index toctree tableofcontents toc contents meta nb-exec-table raw-cell
    highlight tabularcolumns default-role role sectionauthor currentmodule raw:latex raw:typst
    todo""")
def _nothing(reader: Reader, given: Directive) -> Tokens:
    """The page has its own navigation and search, and the rest is not for a reader."""
    return make.anchor(given.label)
