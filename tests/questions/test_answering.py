"""Questions as a reader answers them."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.courses import build_into, write_course
from support.pages import Cell, downloaded

COURSE = Path(__file__).parent / "course"


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    return build_into(builder, COURSE, tmp_path_factory.mktemp("quiz"))


def without_python(visitor, site, name="lesson.html", **options):
    """Open a page whose requests for Python are never answered."""
    visitor.start(service_workers="block", **options)
    host = visitor.serve(site)
    host.withhold("/python/")
    page = visitor.open(host.url + name)
    expect(page.locator("html")).to_have_attribute("data-live", "")
    return page


def asked(page, name):
    return page.locator(f"[data-question={name}]")


def pick(question, *labels):
    for label in labels:
        question.get_by_label(label).click()
    question.get_by_role("button").first.click()


def type_in(question, text):
    question.get_by_role("textbox").fill(text)
    question.get_by_role("textbox").press("Enter")


def says(question, words):
    expect(question.locator(".feedback")).to_have_text(words, use_inner_text=True)


def upload(page, progress):
    file = {"name": "a.json", "mimeType": "text/plain", "buffer": json.dumps(progress).encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_choices_by_keyboard_and_a_wrong_try_gives_nothing_away(visitor, site):
    page = without_python(visitor, site)
    one, several = asked(page, "one"), asked(page, "several")
    pick(one)
    says(one, "Choose an answer first.")
    one.get_by_role("radio").first.press("Space")
    page.keyboard.press("Enter")
    says(one, "Not yet. A coin has only two sides.")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    says(one, "Not yet. Count the sides.")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    says(one, "Right. Each of the two sides is as likely as the other.")
    page.keyboard.press("ArrowUp")
    says(one, "")

    pick(several, "Two")
    says(several, "Not yet. There is more.")
    pick(several, "Three", "Four")
    says(several, "Not yet. It leaves one over.")
    pick(several, "Three")
    says(several, "Right.")


def test_a_choice_with_a_formula_has_it_in_its_name(visitor, builder, tmp_path):
    text = "# A\n\n```question\nWhich?\n\n- [ ] $n - 1$\n  > No.\n- [x] About $n$ *of* them\n```\n"
    site = build_into(builder, write_course(tmp_path / "course", {"a.md": text}), tmp_path / "site")
    page = without_python(visitor, site, "a.html")
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"] for node in tree if node.get("role", {}).get("value") == "radio"]
    assert names == ["n - 1", "About n of them"]


def test_numbers_as_people_type_them(visitor, builder, tmp_path):
    right = {
        "1/4": [
            "0.25",
            ".25",
            "0,25",
            "1/4",
            " 1 / 4 ",
            "25%",
            "25 %",
            "¼",
            "2.5E-1",
            "０．２５",
            "٠٫٢٥",
        ],
        "-1.5": ["-1.5", "−1,5", "-1 1/2", "-1½", "-3/2", "- 150%"],
        "1200": ["1200", "1,200", "1 200", "1,200.0", "1.200,0", "1'200", "1_200", "+1.2e3"],
        "12.5%": ["12.5%", "12,5", "0.125", "0,125", "1/8"],
    }
    wrong = {"1/4": ["25", "0.26", "-0.25"], "-1.5": ["1.5"], "1200": ["1,2"], "12.5%": ["0.125%"]}
    no_numbers = ["", "a quarter", "1/0", "0.2.5", "1 2", "0x10", "10²", "%", "1/4/1", "Infinity"]
    text = "".join(f"```question id=q{at}\nN?\nanswer: {n}\n```\n" for at, n in enumerate(right))
    site = build_into(builder, write_course(tmp_path / "in", {"lesson.md": text}), tmp_path / "out")
    page = without_python(visitor, site)
    verdicts = """(box, texts) => texts.map((text) => {
        box.querySelector("input").value = text;
        box.querySelector("button").click();
        return box.dataset.result;
    })"""
    for at, answer in enumerate(right):
        wanted = dict.fromkeys(right[answer], "right") | dict.fromkeys(wrong[answer], "wrong")
        wanted |= dict.fromkeys(no_numbers, "")
        found = asked(page, f"q{at}").evaluate(verdicts, list(wanted))
        assert dict(zip(wanted, found, strict=True)) == wanted


def test_a_prediction_holds_a_result_back_and_nothing_moves_on_a_return(visitor, site):
    page = without_python(visitor, site, viewport={"width": 360, "height": 4000})
    cell, guess = Cell(page, "/count"), asked(page, "guess")
    type_in(guess, "lots")
    for part in (cell.output, cell.figures, cell.root.locator("input")):
        expect(part).to_be_hidden()
    assert "1024" not in page.locator("main").aria_snapshot()
    heights = "[...document.querySelectorAll('.cell, .question')].map((box) => box.offsetHeight)"
    page.reload()
    before = page.evaluate(heights)
    type_in(guess, "20")
    says(guess, "Not quite. Compare that with the result below. Each toss doubles the count.")
    expect(cell.output).to_be_visible()
    expect(Cell(page, "/greeting").output).to_be_hidden()
    pick(asked(page, "one"), "One in two")
    for text in ("3", "4"):
        type_in(asked(page, "number"), text)

    page.reload()
    expect(cell.figures).to_be_visible()
    expect(guess.get_by_role("textbox")).to_have_value("20")
    expect(asked(page, "one").get_by_label("One in two")).to_be_checked()
    expect(asked(page, "one")).to_contain_text("Answered ✓")
    assert page.evaluate(heights) == before


def test_only_the_readers_own_run_of_a_cell_is_not_held_back(visitor, site):
    page = visitor.visit(site, "lesson.html")
    cell = Cell(page, "/greeting")
    Cell(page, "/count").run()
    Cell(page, "/count").root.get_by_role("slider").press("ArrowLeft")
    cell.expect_state("done")  # It follows the slider above.
    expect(cell.output).to_be_hidden()
    cell.run()
    expect(cell.output).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_questions_in_use_by_touch_have_no_finding(visitor, site, axe, scheme):
    phone = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
    page = without_python(visitor, site, color_scheme=scheme, **phone)
    asked(page, "one").get_by_text("One in two").tap()
    asked(page, "one").get_by_role("button").tap()
    for text in ("3", "4"):
        type_in(asked(page, "number"), text)
    expect(page.get_by_role("group", name="two heads in two tosses")).to_contain_text("Not yet")
    page.evaluate(axe)
    rules = "{ rules: { 'target-size': { enabled: true } }, preload: false }"
    assert page.evaluate(f"axe.run({rules})")["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_answers_are_exported_and_merged(visitor, site, tmp_path):
    page = without_python(visitor, site)
    pick(asked(page, "one"), "Certain")
    pick(asked(page, "one"), "One in two")
    pick(asked(page, "several"), "Two", "Four")
    for text in ("1", "0.9"):
        type_in(asked(page, "number"), text)
    asked(page, "number").get_by_role("button", name="Show the answer").click()
    says(asked(page, "number"), "The answer is 1/4. One outcome of four has two heads.")
    type_in(asked(page, "words"), "=1+1 <b>")
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#tally")).to_contain_text("4 of the 5 questions")
    export = page.get_by_role("button", name="Export")
    ada = json.loads(downloaded(page, export, tmp_path).read_bytes()) | {"name": "Ada"}

    page.evaluate("localStorage.clear()")
    for _ in range(2):
        page.reload()
        upload(page, ada)
        expect(page.locator("#imported")).to_contain_text("Imported")
    assert json.loads(downloaded(page, export, tmp_path).read_bytes())["answers"] == ada["answers"]
    upload(page, ada | {"answers": {"lesson/one": {"tries": [7], "sawAnswer": False, "at": 1}}})
    expect(page.locator("#imported")).to_contain_text("damaged at answers, lesson/one")
