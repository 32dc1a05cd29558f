"""Tell from a statement's text which variables and files it reads, and which it may change.

A file counts as a variable whose name is the file's own, without its folder.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from posixpath import basename

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

MUTATES = re.compile(
    r"append|extend|insert|add|update|pop(left|item)?|remove|discard|clear|setdefault|send"
    r"|read(line)?s?|(partial_)?fit(_\w+)?"
)
"""Methods that change their object, even where their value is used."""
INSPECTS = re.compile(
    r"head|tail|describe|info|show|summary|mean|median|std|var|sum|min|max|count|value_counts"
    r"|unique|corr|index|get|keys|values|items|predict|score|plot|hist|bar|barh|scatter|boxplot"
)
"""Methods that leave their object as it was. Any other whose value is dropped may change it."""
MUTATES_ARGUMENT = re.compile(r"shuffle|heap(ify|push|pop)|insort|fill_diagonal|setattr|next")
WRITES = re.compile(
    r"to_(csv|json|excel|pickle|parquet)|save(z|txt|fig)?|write_(text|bytes)|urlretrieve|download"
    r"|mkdir|makedirs|copyfile|connect|extractall"
)
EVALUATES = re.compile(r"eval|exec|query|timeit|run_(line|cell)_magic")


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)
    """What it may read before it has assigned to it."""
    assigns: set[str] = field(default_factory=set)
    """What it is sure to replace."""
    changes: set[str] = field(default_factory=set)
    """All that it may replace or alter."""

    def then(self, later: "Effects") -> "Effects":
        reads = self.reads | (later.reads - self.assigns)
        return Effects(reads, self.assigns | later.assigns, self.changes | later.changes)

    def conditional(self) -> "Effects":
        """Return the effects of code that may not run, and so is not sure to assign anything."""
        return Effects(self.reads, set(), self.changes)


class Program:
    """The statements of all of a lesson's cells, whose functions may call each other."""

    def __init__(self, statements: Iterable[ast.stmt]) -> None:
        nodes = [node for statement in statements for node in ast.walk(statement)]
        self.variables = {
            node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
        } | {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._definitions: dict[str, list[Function]] = {}
        self._aliases: dict[str, set[str]] = {}
        self._calls: dict[str, Effects] = {}
        for node in nodes:
            match node:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                    self._definitions.setdefault(name, []).append(node)
                case ast.Assign([ast.Name(name)], ast.Lambda() as function):
                    self._definitions.setdefault(name, []).append(function)
                case ast.ClassDef(name, body=body):
                    methods = [method for method in body if isinstance(method, Function)]
                    self._definitions.setdefault(name, []).extend(methods)
                case ast.Assign([ast.Name(name)], value) | ast.For(ast.Name(name), value):
                    self._aliases.setdefault(name, set()).update(root(value))

    def effects(self, *nodes: ast.AST | None) -> Effects:
        """Return the effects of *nodes*, one after another."""
        total = Effects()
        for node in filter(None, nodes):
            total = total.then(self._effects(node))
        return total

    def _effects(self, node: ast.AST) -> Effects:
        match node:
            case ast.Name(name, ast.Store()):
                return _assigning(name)
            case ast.Name(name, ast.Del()):
                return Effects({name}).then(_assigning(name))
            case ast.Name(name):
                return Effects({name} | self._calling(name).reads)
            case ast.Constant(str(text)) if "." in text:
                return Effects({basename(text)})
            case ast.Import() | ast.ImportFrom():
                return _importing(node)
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                return self.effects(*ast.iter_child_nodes(node)).then(self._altering(node))
            case ast.Assign(targets, value):
                return self.effects(value, *targets)
            case ast.AnnAssign(target, value=value) | ast.NamedExpr(target, value):
                return self.effects(value, value and target)
            case ast.AugAssign(target, value=value):
                altered = Effects({*root(target)}).then(self._altering(target))
                return altered.then(self.effects(value, target))
            case ast.For(target, source, body, orelse):
                return self.effects(source).then(self.effects(target, *body, *orelse).conditional())
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                branches = (
                    self.effects(*body).conditional().then(self.effects(*orelse).conditional())
                )
                return self.effects(test).then(branches)
            case ast.Try() | ast.Match():
                return self.effects(*ast.iter_child_nodes(node)).conditional()
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                outside = self.effects(*node.decorator_list, node.args)
                return outside.then(_assigning(name)).then(Effects(self._body(node).reads))
            case ast.Lambda():
                return self.effects(node.args).then(Effects(self._body(node).reads))
            case ast.ClassDef(name):
                inside = self.effects(*ast.iter_child_nodes(node))
                return Effects(inside.reads).then(_assigning(name))
            case ast.Call():
                return self.effects(*ast.iter_child_nodes(node)).then(self._call(node))
            case ast.Expr(ast.Call(ast.Attribute(owner, name)) as call):
                may_alter = not (INSPECTS.fullmatch(name) or name in self._definitions)
                return self.effects(call).then(self._altering(owner) if may_alter else Effects())
        if isinstance(node, Comprehension):
            loops = [part for g in node.generators for part in (g.iter, g.target, *g.ifs)]
            values = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            inside = self.effects(*loops, *values)
            return Effects(inside.reads, set(), inside.changes - inside.assigns)
        return self.effects(*ast.iter_child_nodes(node))

    def _altering(self, *nodes: ast.expr) -> Effects:
        """Return the effect of altering objects, which other variables may hold too."""
        names = {name for node in nodes for name in root(node)}
        names |= {alias for name in names for alias in self._aliases.get(name, ())}
        return Effects(changes=names & self.variables)

    def _call(self, call: ast.Call) -> Effects:
        name = called(call)
        owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        texts = [text for part in (*owner, *arguments) for text in _strings(part)]
        own = self._calling(name)
        total = Effects(own.reads, set(), own.changes - {ARGUMENTS, FILES})
        if MUTATES.fullmatch(name) or any(keyword.arg == "inplace" for keyword in call.keywords):
            total = total.then(self._altering(*owner))
        if MUTATES_ARGUMENT.fullmatch(name):
            total = total.then(self._altering(*arguments[:1]))
        if ARGUMENTS in own.changes:
            total = total.then(self._altering(*owner, *arguments))
        is_opened_to_write = name == "open" and any(re.fullmatch(r"[wax]\W?b?", t) for t in texts)
        if WRITES.fullmatch(name) or is_opened_to_write or FILES in own.changes:
            files = Effects(changes={FILES, *(basename(text) for text in texts if "." in text)})
            total = total.then(files).then(self._altering(*arguments[:1]))
        if EVALUATES.fullmatch(name):
            total = total.then(Effects({word for t in texts for word in re.findall(r"\w+", t)}))
        return total

    def _calling(self, name: str) -> Effects:
        """Return the effects of calling what the lesson defines under *name*."""
        if name not in self._calls:
            self._calls[name] = total = Effects()  # This is what a recursive call sees.
            for function in self._definitions.get(name, ()):
                total = total.then(self._body(function))
            self._calls[name] = total
        return self._calls[name]

    def _body(self, function: Function) -> Effects:
        nodes = list(ast.walk(function))
        parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        local = (parameters | stored) - shared
        body = self.effects(*(function.body if type(function.body) is list else [function.body]))
        altered = {ARGUMENTS} if body.changes & (parameters - stored) else set()
        return Effects(body.reads - local, set(), (body.changes - local) | altered)


ARGUMENTS, FILES = "<arguments>", "<files>"
"""Among a function's changes, these stand for its arguments, and for the files that they name."""


def called(call: ast.Call) -> str:
    """Return the last name of what is called: seed, for np.random.seed(1)."""
    match call.func:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def _assigning(*names: str) -> Effects:
    return Effects(set(), {*names}, {*names})


def _importing(node: ast.Import | ast.ImportFrom) -> Effects:
    modules = [getattr(node, "module", None) or alias.name for alias in node.names]
    files = Effects({f"{module.rpartition('.')[2]}.py" for module in modules})
    bound = _assigning(*((alias.asname or alias.name).partition(".")[0] for alias in node.names))
    # After `import a.b`, a later `import a` still relies on it.
    return files.then(bound.conditional() if isinstance(node, ast.Import) else bound)


def root(node: ast.expr) -> Iterator[str]:
    """Yield the variable that *node* is, or is a part of."""
    match node:
        case ast.Name(name):
            yield name
        case ast.Attribute(whole) | ast.Subscript(whole):
            yield from root(whole)


def _strings(node: ast.expr) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield part.value
