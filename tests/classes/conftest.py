import pytest
from support.classes import ClassView
from support.courses import ROOT, SAMPLE, build_into, write_course

CONFIG = """\
title = "Quiz"
id = "quiz"

[assignments.week-1]
title = "Week 1"
exercises = ["largest"]
questions = ["lesson/number"]
"""
PRACTICE = """
```python
read_table("data/heights.csv")
```

[The mean](exercises/mean.md)

[The largest](exercises/largest.md)
"""
MEAN = (SAMPLE / "exercises" / "mean.md").read_text("utf-8")
LARGEST = """\
# The largest

Write `largest(xs)`.

## Starter

```python
def largest(xs):
    return 0
```

## Hints

1. Python has a function for it.

## Solution

```python
def largest(xs):
    return max(xs)
```

## Checks

```python
agrees(largest, lambda rng, size: given([rng.randint(1, 99) for _ in range(size + 1)]))
```
"""


@pytest.fixture(scope="session")
def class_site(builder, tmp_path_factory):
    """A course with two exercises, five questions and an assignment."""
    lesson = (ROOT / "tests" / "questions" / "course" / "lesson.md").read_text("utf-8")
    files = {
        "course.toml": CONFIG,
        "lesson.md": lesson + PRACTICE,
        "exercises/mean.md": MEAN,
        "exercises/largest.md": LARGEST,
        "data/heights.csv": "cm\n170\n180\n",
    }
    course = write_course(tmp_path_factory.mktemp("class-course"), files)
    return build_into(builder, course, tmp_path_factory.mktemp("class"))


@pytest.fixture
def view(visitor, class_site, tmp_path):
    return ClassView(visitor.visit(class_site, "class-view.html"), tmp_path)
