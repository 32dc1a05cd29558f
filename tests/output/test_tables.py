"""What is shown of a DataFrame is what pandas' own HTML shows."""

from html.parser import HTMLParser

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from pycore.running import display

TEXT = st.text("ab <>&\"'$é\n", max_size=6) | st.sampled_from(["</table>", "<b>x</b>", "$1 $2"])
WHOLE = st.integers(-(10**12), 10**12)
KINDS = [
    (WHOLE, pd.array),
    (st.floats(), pd.Index),
    (st.booleans(), list),
    (TEXT, list),
    (TEXT | st.none(), pd.Categorical),
    (WHOLE | st.none(), lambda values: pd.array(values, "Int64")),
    (st.integers(0, 9), lambda values: pd.cut(values, [-1, 3, 6])),
    (st.integers(0, 9), lambda values: pd.date_range("2020", periods=len(values), tz="UTC")),
    (st.integers(0, 9), lambda values: pd.period_range("2020", periods=len(values), freq="M")),
    (st.integers(0, 10**6), lambda values: pd.to_timedelta(values, unit="s")),
    (st.complex_numbers(max_magnitude=1e9), list),
]


@st.composite
def columns(draw, length):
    values, make = draw(st.sampled_from(KINDS))
    some = draw(st.lists(values, min_size=1, max_size=4))
    return make([some[at % len(some)] for at in range(length)])


@st.composite
def indexes(draw, length):
    levels = draw(st.lists(columns(length), min_size=1, max_size=3))
    names = [draw(TEXT | st.none()) for _ in levels]
    if len(levels) == 1:
        return pd.Index(levels[0], name=names[0])
    return pd.MultiIndex.from_arrays(levels, names=names)


@st.composite
def frames(draw):
    height, width = draw(st.sampled_from([0, 1, 3, 7, 70])), draw(st.integers(1, 4))
    frame = pd.DataFrame({at: draw(columns(height)) for at in range(width)})
    return frame.set_axis(draw(indexes(height))).set_axis(draw(indexes(width)), axis="columns")


class Table(HTMLParser):
    """The cells of a table by row, each as its tag, spans, text and style."""

    def __init__(self, html):
        super().__init__()
        self.rows, self.styles, self.cell = [], [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td"):
            self.cell = [tag, attributes.get("rowspan"), attributes.get("colspan"), ""]
            self.rows[-1].append(self.cell)
            self.styles += [attributes.get("style")] if tag == "td" else []

    def handle_endtag(self, tag):
        self.cell = None

    def handle_data(self, text):
        if self.cell:
            self.cell[-1] += text


def shown(value, stored):
    events = []
    with display.shown(events.append):
        display.show_value(value)
    return stored(*events)["html"]["output"]


@given(frame=frames())
def test_a_frame_has_the_cells_of_pandas_own_html(stored, frame):
    expected = Table(frame._repr_html_()).rows
    assert expected and Table(shown(frame, stored)).rows == expected


def test_a_styler_keeps_its_colours_by_the_rules_of_the_cascade(stored):
    styler = pd.DataFrame({"a": [1, 3, 2]}).style.highlight_max(props="color: red")
    styler.set_table_styles([{"selector": "td", "props": "color: blue"}])
    styler.set_table_styles([{"selector": "td:hover", "props": "color: lime"}], overwrite=False)
    # As in a browser, "#table td" comes before "#cell".
    assert Table(shown(styler, stored)).styles == [
        "color:blue;",
        "color:red;color:blue;",
        "color:blue;",
    ]


def test_a_frame_in_pyodide_has_each_value_beside_its_label(full_python, stored):
    code = """import pandas as pd
index = pd.date_range("2020", periods=2, name="day")
pd.DataFrame({"band": pd.cut([1, 9], [0, 5, 10]), "kind": pd.Categorical(["a", "b"])}, index)"""
    rows = Table(stored(*full_python.run(code).events)["html"]["output"]).rows
    assert [[cell[-1] for cell in row] for row in rows] == [
        ["", "band", "kind"],
        ["day", "", ""],
        ["2020-01-01", "(0, 5]", "a"],
        ["2020-01-02", "(5, 10]", "b"],
    ]
