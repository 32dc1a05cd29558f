import pytest
from support.courses import SAMPLE, write_course

MEAN = (SAMPLE / "exercises" / "mean.md").read_text("utf-8")
LESSON = """\
# Averages

See [the homework](assignment-week-1.html).

```question id=middle
Which is the middle value?

- [x] The median
- [ ] The mean
```

```question id=half
What is half of 1?

answer: 0.5
proof: 1 / 2
```

[The mean](exercises/mean.md)

[Another mean](exercises/other.md)
"""


@pytest.fixture(scope="session")
def course_with(tmp_path_factory):
    """A function that writes a course of two exercises and two questions, with a course.toml."""

    def write(toml, **more):
        files = {
            "course.toml": toml,
            "lesson.md": LESSON,
            "exercises/mean.md": MEAN,
            "exercises/other.md": MEAN.replace("# The mean", "# Another mean"),
        }
        return write_course(tmp_path_factory.mktemp("course"), files | more)

    return write
