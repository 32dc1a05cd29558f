"""Write a lesson as a Jupyter notebook. The page puts in the reader's edits and the preamble."""

import json
import re
from collections.abc import Iterator
from typing import Any

from likelab.course.model import Lesson, Task

HOOK = "from pycore.desktop import show_after_each_cell\nshow_after_each_cell()"


def cell_id(lesson: Lesson, example: str) -> str:
    """Return the id under which a page saves the reader's edits to an example."""
    return f"{lesson.id}/{example}"


def task_id(task: Task) -> str:
    return f"exercise:{task.exercise.id}"


def notebook_of(lesson: Lesson) -> bytes:
    cells = [_code(HOOK, {}), _markdown(f"# {lesson.title}"), *_cells(lesson)]
    cells = [cell for cell in cells if cell["source"]]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "cells": [{"id": f"c{n}" if n else "preamble", **cell} for n, cell in enumerate(cells)],
    }
    return json.dumps(notebook).encode()


def _cells(lesson: Lesson) -> Iterator[dict[str, Any]]:
    prose: list[str] = []
    for token in lesson.text.tokens:
        if example := token.meta.get("example"):
            tags = ["raises-exception"] if example.raises else []
            cell = _code(example.code, {"likelab": cell_id(lesson, example.id), "tags": tags})
        elif task := token.meta.get("task"):
            prose.append(f"### {task.exercise.title}\n\n{task.exercise.statement.text}")
            cell = _code(task.exercise.starter, {"likelab": task_id(task)})
        else:
            prose.append(token.meta.get("source", ""))
            continue
        yield from (_markdown("\n\n".join(filter(None, prose))), cell)
        prose = []
    yield _markdown("\n\n".join(filter(None, prose)))


def _markdown(source: str) -> dict[str, Any]:
    source = re.sub(r"(?s)<!--.*?-->", "", source)
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, metadata: dict[str, Any]) -> dict[str, Any]:
    cell = {"cell_type": "code", "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []}
