"""The figure code in a real browser."""

import csv
import gzip
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

pytestmark = pytest.mark.slow

HEIGHTS = "[...document.querySelectorAll('figure')].map(f => f.getBoundingClientRect().height)"
AWKWARD = '=1+1 <img src=x onerror="alert(1)"> &lt; σ²'


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 730, "height": 700})
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def draw(page, stage, record):
    def draw(program, live=True):
        specs = record(program)
        stage.load(page, "<figure></figure>" if live else stage.render(specs)[0])
        if live:
            stage.show(page, specs)

    return draw


@pytest.fixture(scope="module")
def stored(stage, gallery):
    return stage.render(list(gallery.values()))


def download(page, kind):
    with page.expect_download() as saved:
        page.get_by_role("button", name=f"Download {kind}").click()
    return Path(saved.value.path()).read_bytes()


def frame_pixels(page):
    return imread(io.BytesIO(page.locator(".figure-frame").screenshot()))[..., :3]


def test_stored_figures_are_small_and_repeatable(stage, gallery, stored):
    assert len(gzip.compress("".join(stored[:8]).encode())) < 50_000
    assert stage.render(list(gallery.values())[::-1]) == stored[::-1]
    assert all(html.count("<figure") == 1 and " id=" not in html for html in stored)


@pytest.mark.parametrize(("width", "theme"), [(320, "dark"), (589, "light"), (730, "light")])
def test_going_live_moves_nothing_and_passes_axe(page, stage, gallery, stored, axe, width, theme):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=theme)
    stage.load(page, "".join(stored))
    heights = page.evaluate(HEIGHTS)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    stage.show(page, list(gallery.values()))
    assert page.evaluate(HEIGHTS) == heights
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.evaluate(axe)
    assert page.evaluate("axe.run({preload: false}).then(r => r.violations.map(v => v.id))") == []


def test_a_redraw_keeps_the_height_and_a_resize_redraws(page, stage, record, draw):
    draw("plot([1, 2], label='n = 1')")
    heights = page.evaluate(HEIGHTS)
    stage.show(page, record("plot([1e5, -9e5], label='n = 1000000 ' * 12, title='new')"))
    assert page.evaluate(HEIGHTS) == heights
    page.set_viewport_size({"width": 400, "height": 700})
    page.locator(".figure-plot[width^='2'], .figure-plot[width^='3']").wait_for()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("plot([0, 1, 4]); text(1, 1, 'old')", "plot([0, 3, 4]); text(1, 2, 'new')"),
        ("plot([0, 1, 4])", "plot([0, 1, 5])"),
        ("plot([0, 1, 4])", "plot([0, 1, 4]); grid(False)"),
        ("plot([0, 1, 4])", "plot([0, 1, 4]); grid(True)"),
        ("plot(['a', 'b'], [1, 2])", "plot(['a', 'c'], [1, 2])"),
        ("plot([0, 1], label='a')", "plot([0, 1], 'r', label='a')"),
        ("imshow([[0, 1]]); colorbar()", "imshow([[1, 0]], cmap='binary'); colorbar()"),
    ],
)
def test_a_redraw_is_the_same_as_a_first_drawing(page, stage, record, draw, before, after):
    def look():
        frame = page.locator(".figure-frame")
        frame.hover()
        return page.locator(".figure-tip").text_content(), page.locator("figure").inner_html()

    draw(after)
    fresh = look()
    page.mouse.move(0, 0)
    draw(before)
    stage.show(page, record(after))
    assert look() == fresh


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize(
    "call",
    [
        "contourf(z, cmap='binary')",
        "contourf(z + rng.normal(0, 0.1, z.shape), cmap='binary')",
        "contour(z, [0.5, 0.7, 0.9], colors='k')",
        "imshow(z, cmap='binary', origin='lower')",
        "imshow(z[::-1][::20, ::20], cmap='binary')",
        "scatter(*rng.normal([[0.25], [0.75]], 0.04, (2, 100_000))); axis([0, 1, 0, 1])",
        "plot(*rng.normal([[0.25], [0.75]], 0.04, (2, 100_000))); axis([0, 1, 0, 1])",
    ],
)
def test_a_peak_at_low_x_and_high_y_is_drawn_top_left(page, draw, call, live):
    peak = "y, x = np.mgrid[0:1:300j, 0:1:300j]; z = np.exp(-((x - .25)**2 + (y - .75)**2) * 50)"
    draw(f"{peak}\n{call}", live)
    dark = frame_pixels(page)[3:-3, 3:-3, 0] < 0.5
    assert np.argwhere(dark).mean(axis=0) / dark.shape == pytest.approx([0.25, 0.25], abs=0.05)


def test_thinning_a_million_points_keeps_a_spike_and_a_gap(page, draw):
    draw("y = np.zeros(10**6); y[250_001] = 1; y[600_000:700_000] = np.nan; plot(y); margins(0.01)")
    path = page.locator("[data-mark=line] path").get_attribute("d")
    assert path.count("M") == 2
    assert path.count("L") < 20
    inked = frame_pixels(page)[:-2, 3:, 0] < 0.6
    assert np.flatnonzero(inked[10]).mean() / inked.shape[1] == pytest.approx(0.25, abs=0.01)


def test_a_line_through_far_off_points_crosses_the_frame(page, draw):
    draw("plot([-1e9, 1e9], [-2e9, 2e9]); axis([0, 1, 0, 1])")
    inked = frame_pixels(page)[:, 3:, 0] < 0.5
    middle = np.flatnonzero(inked[len(inked) // 2]).mean() / inked.shape[1]
    assert middle == pytest.approx(0.25, abs=0.01)


def test_values_by_pointer_and_by_keyboard(page, draw):
    draw("plot(['a', 'b', 'c'], [1, 2.5, 4], label='fit', xlabel='day')")
    page.locator(".figure-frame").hover()
    assert page.locator(".figure-tip").text_content() == "fitday by 2.5"
    page.locator(".figure-frame").press("ArrowRight")
    assert page.locator(".figure-tip").text_content() == "fitday cy 4"


def test_a_box_is_read_as_a_whole_and_then_its_outlier(page, draw):
    draw("boxplot([1, 3, 5, 7, 8, 9, 11, 13, 21], tick_labels=['a'])")
    page.locator(".figure-frame").press("ArrowRight")
    assert page.locator(".figure-tip > div").all_text_contents() == [
        *["x a", "values 9", "upper whisker 13", "upper quartile 11", "median 8"],
        *["lower quartile 5", "lower whisker 1"],
    ]
    page.locator(".figure-frame").press("ArrowUp")
    assert page.locator(".figure-tip").text_content() == "x ay 21"


@pytest.mark.parametrize(
    ("first", "last", "tick"),
    [
        ("1958-01-01", "2020-01-01", "2000"),
        ("2023-11-15", "2024-05-15", "2024-02"),
        ("2024-02-28", "2024-03-01", "2024-02-29"),
        ("2024-02-28T22:10", "2024-02-29T02:50", "00:002024-02-29"),
    ],
)
def test_dates_are_ticked_in_round_units_and_read_in_full(page, draw, first, last, tick):
    draw(f"plot(np.array([{first!r}, {last!r}], 'M8[m]'), [1, 2])")
    assert tick in page.locator("[data-axis=x] text").all_text_contents()
    page.locator(".figure-frame").press("ArrowRight")
    assert page.locator(".figure-tip").text_content() == f"x {first.replace('T', ' ')}y 1"


def test_a_narrow_axis_of_dates_has_at_least_two_ticks(page, stage, record):
    hours = [round(1.9**power, 2) for power in range(-6, 24)]
    program = f"""from datetime import datetime, timedelta
for hours in {hours}:
    figure(); plot([start := datetime(2024, 2, 26, 9), start + timedelta(hours=hours)], [1, 2])"""
    page.set_viewport_size({"width": 340, "height": 700})
    stage.load(page, "<figure></figure>" * len(hours))
    stage.show(page, record(program))
    for figure in page.locator("figure").all():
        assert figure.locator("[data-axis=x] text").count() >= 2


@pytest.mark.parametrize("live", [True, False])
def test_labels_stay_text_in_the_page(page, draw, live):
    draw(f"s = {AWKWARD!r}; plot([1], label=s, title=s, xlabel=s); text(0, 1, s)", live)
    for part in ".figure-heading", ".figure-legend", ".figure-x", "[data-mark=text]":
        assert page.locator(part).text_content() == AWKWARD
    assert page.locator("[data-mark=line]").get_attribute("data-label") == AWKWARD
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("live", [True, False])
def test_a_right_to_left_page_leaves_a_figure_as_it_is(page, draw, live):
    draw("barh(['a', 'bb'], [-3, 4], label='c', ylabel='d'); text(0, 0, 'e!'); title('f?')", live)
    before = page.locator(".figure-body").screenshot()
    page.evaluate("document.dir = 'rtl'")
    assert page.locator(".figure-body").screenshot() == before


@pytest.mark.parametrize("live", [True, False])
def test_a_hebrew_label_ends_on_its_left(page, draw, live):
    draw("s = 'שלום!'; barh([s], [1], label=s, title=s, xlabel=s); text(0.5, 0, s)", live)
    lefts = page.evaluate(
        """() => [...document.querySelectorAll(".figure-words, text")].flatMap(({firstChild}) => {
            const left = (letter) => {
                const [range, at] = [new Range(), firstChild.data.indexOf(letter)];
                range.setStart(firstChild, at);
                range.setEnd(firstChild, at + 1);
                return range.getBoundingClientRect().left;
            };
            return firstChild.data.includes("!") ? [[left("!"), left("ם"), left("ש")]] : [];
        })"""
    )
    assert len(lefts) == 5
    assert all(mark < last < first for mark, last, first in lefts)


@pytest.mark.parametrize("width", [340, 730])
def test_long_names_and_a_long_legend_leave_room_for_the_frames(page, draw, width):
    page.set_viewport_size({"width": width, "height": 700})
    draw(
        "_, (a, b) = subplots(1, 2); a.bar(['企鹅' * 15, '帽带企鹅'], [1, 2])\n"
        "for i in range(20): b.plot([i], label=f'the series that has the number {i}')"
    )
    assert all(
        frame.bounding_box()["height"] >= 90 for frame in page.locator(".figure-frame").all()
    )


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        (
            "_, (a, b) = subplots(1, 2); a.plot([1], [2], xlabel='draw', ylabel='θ')\n"
            "b.plot([3], [4], label='exact', xlabel='θ', ylabel='density', title='Fit')",
            ["panel,series,draw,θ,density", "1,θ,1,2,", "Fit,exact,,3,4"],
        ),
        (
            "errorbar([1], [2], 1, label='rain'); plot([1], [5], ylabel='mm'); scatter([1], [6])",
            [
                "series,x,mm,x (to),mm (to)",
                *["rain,1,2,,", "rain (bars),1,1,1,3", "mm (line 1),1,5,,", "mm (points 2),1,6,,"],
            ],
        ),
        (
            "scatter([1], [2], c=[3], xlabel='m', ylabel='m'); colorbar(label='age')",
            ["series,m,m (y),age", "m,1,2,3"],
        ),
        (
            "boxplot([1, 2, 3, 4, 20], tick_labels=['a'], ylabel='kg')",
            [
                "series,x,kg",
                *["kg (upper whisker),a,4", "kg (upper quartile),a,4", "kg (median),a,3"],
                *["kg (lower quartile),a,2", "kg (lower whisker),a,1", "kg (outlier),a,20"],
            ],
        ),
        (
            "plot(np.array(['1969-12-31', '2024-02-29T09:30'], 'M8[m]'), [1, 2], label='a')",
            ["series,x,y", "a,1969-12-31,1", "a,2024-02-29 09:30,2"],
        ),
    ],
    ids=["panels", "unnamed series", "colour bar", "box", "dates"],
)
def test_a_csv_names_its_series_and_axes(page, draw, code, lines):
    draw(code)
    assert download(page, "CSV").decode("utf-8-sig").splitlines() == lines


def test_downloads_stand_alone_and_stay_text(page, draw):
    page.emulate_media(color_scheme="dark")
    draw(f"plot(['@a', 'b;=c'], [-0.1, 1 / 3], 'k', label={AWKWARD!r}, xlabel='+x')")
    rows = list(csv.reader(io.StringIO(download(page, "CSV").decode("utf-8-sig"))))
    name = "'" + AWKWARD
    assert rows == [["series", "'+x", "y"], [name, "'@a", "-0.1"], [name, "b;'=c", repr(1 / 3)]]
    svg = download(page, "SVG")
    assert b"var(" not in svg
    assert b"light-dark" not in svg
    assert AWKWARD in [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]
    picture = imread(io.BytesIO(download(page, "PNG")))[..., :3]
    assert picture[0, 0].min() == 1
    assert (picture[200:-200, 300:].max(axis=2) < 0.2).sum() > 5000
