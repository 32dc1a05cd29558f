"""Sentences for a reader go through gettext, and each call gives the fields that it needs."""

import ast
import re
from html.parser import HTMLParser
from string import Formatter

from jinja2 import Environment

from likelab.course.translations.extraction import FUNCTIONS, all_messages, sources

# Three words or more, from a capital letter to a full stop.
SENTENCE = re.compile(r"\b[A-Z][a-z']*,? [a-z]+,? [^\n]*[\w})]\.(\s|$)")
SCRIPT_TOKEN = re.compile(r'(?s)/\*.*?\*/|//[^\n]*|"((?:[^"\\\n]|\\.)*)"|`((?:[^`\\\n]|\\.)*)`')
NOT_TEXT = re.compile(
    r"(?s)<(code|script)\b.*?</\1>"
    r"|\{% (set code|set policy|block attributes) .*?\{%-? end(set|block) %\}"
)
# These stand in for IPython and SciPy, and keep their words.
IN_ENGLISH = ("pycore/notebook/describing.py", "pycore/stats/distributions/like_scipy.py")


def texts(prefix):
    for name, path in sources().items():
        if name.startswith(prefix) and not name.startswith(IN_ENGLISH):
            yield name, path.read_text("utf-8")


def python_strings(source):
    """Yield each string but docstrings. An f-string has {} for its fields."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            yield "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
        elif isinstance(node, ast.Constant) and node not in docstrings:
            yield str(node.value)


def script_strings(source):
    for quoted, template in SCRIPT_TOKEN.findall(source):
        yield quoted.replace('\\"', '"') or re.sub(r"\$\{.*?\}", "{}", template)


def test_no_sentence_in_pycore_or_a_script_is_left_out():
    messages = all_messages()
    known = {text for _, text in messages} | {message.plural for message in messages.values()}
    left_out = [
        (name, text)
        for prefix, strings in (("pycore/", python_strings), ("site/app/", script_strings))
        for name, source in texts(prefix)
        for text in strings(source)
        if SENTENCE.search(text) and text not in known
    ]
    assert left_out == []


class Words(HTMLParser):
    """Collects the words of a page that are not code."""

    def __init__(self):
        super().__init__()
        self.found = []

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name in ("aria-label", "title", "placeholder", "alt", "data-label"):
                self.handle_data(value)

    def handle_data(self, data):
        self.found += re.findall(r"[A-Za-z]{2,}", data)


def test_no_word_in_a_template_is_left_out():
    left_out = {}
    for name, source in texts("site/templates/"):
        source = NOT_TEXT.sub("", source)
        words = Words()
        words.feed("".join(text for _, kind, text in Environment().lex(source) if kind == "data"))
        left_out |= {name: words.found} if words.found else {}
    assert left_out == {}


def test_each_call_in_python_has_one_literal_and_all_its_fields():
    faults = []
    for name, source in texts(("pycore/", "likelab/")):
        for call in ast.walk(ast.parse(source)) if "gettext(" in source else ():
            if getattr(getattr(call, "func", None), "id", "") not in FUNCTIONS:
                continue
            given = {keyword.arg for keyword in call.keywords}
            given |= {"n"} if call.func.id == "ngettext" else set()
            for text in call.args[: 2 if call.func.id in ("ngettext", "pgettext") else 1]:
                if isinstance(text, ast.JoinedStr | ast.BinOp):
                    faults.append((name, call.lineno))
                elif isinstance(text, ast.Constant) and call.func.id != "N_" and None not in given:
                    fields = {field for _, field, _, _ in Formatter().parse(text.value) if field}
                    faults += [(name, call.lineno, field) for field in fields - given]
    assert faults == []
