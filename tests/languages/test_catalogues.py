"""Choosing, reading, merging and updating .po files."""

import gettext
import io
import json
import subprocess

import pytest
from support.courses import write_course

from likelab.cli import main
from likelab.course.generated.reference import reference_pages
from likelab.course.load import load_course
from likelab.course.markdown import PARSER
from likelab.course.translations import catalogue as module
from likelab.course.translations import po, update
from likelab.course.translations.catalogue import SHIPPED, catalogue_for
from likelab.course.translations.extraction import all_messages, extract
from likelab.course.translations.tags import Tag
from likelab.errors import BuildError
from likelab.pages.templates import templates
from likelab.tools import NODE
from pycore import language

HEADER = 'msgid ""\nmsgstr ""\n"Plural-Forms: {}\\n"\n\n'
POLISH = "nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
CELLS = 'msgid "{n} cell"\nmsgid_plural "{n} cells"\n'


def entry(text, translation):
    return f'msgid "{text}"\nmsgstr "{translation}"\n\n'


def forms(*texts):
    return CELLS + "".join(f'msgstr[{at}] "{text}"\n' for at, text in enumerate(texts)) + "\n"


def course_with(folder, **files):
    return write_course(folder, {f"translations/{name}.po": text for name, text in files.items()})


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """Small stand-ins for the shipped catalogues."""
    words = entry("Search", "Buscar") + entry("Undo", "Deshacer") + forms("una", "{n}")
    files = {"es.po": HEADER.format("nplurals=2; plural=n != 1;") + words}
    files["zh-Hans.po"] = entry("Search", "搜索")
    for user in (module, update):
        monkeypatch.setattr(user, "SHIPPED", write_course(tmp_path / "shipped", files))


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.po")), ids=lambda path: path.stem)
def test_a_shipped_catalogue_is_complete_and_valid(path):
    messages, file = all_messages(), po.read(path)
    remedy = f"run: likelab translate site --language {path.stem}"
    assert not messages.keys() - file.translations(messages).keys(), remedy
    assert not {po.key_of(entry) for entry in file.entries if entry.id} - messages.keys(), remedy
    assert "Model-translated" in file.entries.header_comment


@pytest.mark.parametrize(
    ("tags", "word"),
    [
        ("es ES es-MX es-419 es-Latn-AR", "Buscar"),
        ("zh zh-CN zh-SG zh-Hans zh-hans-TW", "搜索"),
        ("zh-TW zh-HK zh-Hant zh-Hant-CN fi qaa", None),
    ],
)
def test_a_tag_finds_the_catalogue_that_its_readers_can_read(shipped, tmp_path, tags, word):
    for tag in tags.split():
        found = catalogue_for(tag, tmp_path)
        assert found.translations.get(("", "Search")) == (word and [word])
        assert found.is_shipped == bool(word)
        assert any("likelab translate" in note for note in found.notes) == (not word)
        assert word or str(found.language) == "en"


def test_direction_follows_the_script():
    tags = ["ar", "he", "fa-IR", "ur", "ckb", "yi", "az-Arab", "pa-PK", "az", "pa", "en", "qaa"]
    assert [Tag.parse(tag).direction for tag in tags] == ["rtl"] * 8 + ["ltr"] * 4


@pytest.mark.parametrize(
    "files",
    [
        {"course.toml": 'language = "es"'},
        {"_config.yml": "sphinx: {config: {language: es_MX}}", "_toc.yml": "root: index"},
        {"myst.yml": "project: {language: es}"},
        {"_quarto.yml": "lang: es\nbook: {chapters: [index.md]}"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_course_or_a_book_chooses_the_language(shipped, tmp_path, files):
    load_course(write_course(tmp_path / "course", files | {"index.md": "# Hola"}))
    assert language.gettext("Search") == "Buscar"


def test_course_toml_overrides_a_books_language(tmp_path):
    files = {"_quarto.yml": "lang: es", "course.toml": 'language = "en"', "index.md": "# Hola"}
    assert load_course(write_course(tmp_path / "course", files)).config.language == "en"


def test_plain_english_adds_nothing(tmp_path):
    english = catalogue_for("en", tmp_path)
    assert (english.key, english.notes, english.mo(bool)) == ("", [], None)


def test_a_course_amends_ours_and_a_region_amends_that(shipped, tmp_path):
    fuzzy = "#, fuzzy\n" + entry("Undo", "Quizá")
    files = {"es": entry("Search", "A") + entry("Edit", "B") + fuzzy, "es_MX": entry("Edit", "C")}
    found = catalogue_for("es-MX", course_with(tmp_path, **files, es_AR=entry("Search", "D")))
    words = [found.translations["", text] for text in ("Search", "Edit", "Undo")]
    assert words == [["A"], ["C"], ["Deshacer"]]


def test_our_plurals_fit_a_rule_with_more_forms(shipped, tmp_path):
    rule = "nplurals=3; plural=n == 1 ? 0 : n != 0 && n % 1000000 == 0 ? 1 : 2;"
    found = catalogue_for("es", course_with(tmp_path, es=HEADER.format(rule)))
    assert found.translations["", "{n} cell"] == ["una", "{n}", "{n}"]


def test_python_and_javascript_choose_the_same_plural(tmp_path):
    text = HEADER.format(POLISH) + forms("komórka", "{n} komórki", "{n} komórek")
    found = catalogue_for("pl", course_with(tmp_path, pl=text))
    counts = [0, 1, 2, 5, 12, 22]
    expected = ["{n} komórek", "komórka", "{n} komórki", *["{n} komórek"] * 2, "{n} komórki"]
    compiled = gettext.GNUTranslations(io.BytesIO(found.mo(bool)))
    assert [compiled.ngettext("{n} cell", "{n} cells", n) for n in counts] == expected
    chosen = f'{counts}.map((n) => translations.messages["{{n}} cell"][translations.plural(n)])'
    script = f"{found.script(bool)}console.log(JSON.stringify({chosen}))"
    printed = subprocess.run([NODE], input=script.encode(), capture_output=True, check=True)
    assert json.loads(printed.stdout) == expected


def test_a_translation_is_text_in_a_template(tmp_path):
    text = entry("Pages under {title}", '<b>\\"{title}\\" & {{more}}')
    language.use(catalogue_for("en", course_with(tmp_path, en=text)).mo(bool))
    page = templates().from_string('{{ gettext("Pages under {title}", title="<i>") }}').render()
    assert page == "&lt;b&gt;&#34;&lt;i&gt;&#34; &amp; {more}"


def test_the_reference_shows_translations_as_text_and_keeps_its_anchors(tmp_path):
    def reference():
        page, source, *_ = reference_pages(tmp_path)
        anchors = [token.attrs["id"] for token in page.text.tokens if "id" in token.attrs]
        inlines = [t for t in (*page.text.tokens, *source.text.tokens) if t.type == "inline"]
        return (
            page.title,
            anchors,
            [PARSER.renderer.render([t], PARSER.options, {}) for t in inlines],
        )

    language.use(None)
    _, english, _ = reference()
    text = (
        entry("The library", "<b>A</b> & *B*")
        + entry("Figures", "figure")  # It must not take the anchor of figure().
        + entry("Plain versions in {module}", "<i>{module}")
        + entry("Controls and tables", "C $$ #")
        + entry("All the source", "D")
        + entry("These need no import. Nor does NumPy, which is `np`.", "1. <u> &lt; `np`")
        + entry("The source of one module of [the library]({url}).", "<s>[<q>]({url})")
    )
    language.use(catalogue_for("en", course_with(tmp_path, en=text)).mo(bool))
    title, anchors, html = reference()
    assert (title, anchors) == ("<b>A</b> & *B*", english)
    assert {"figures", "figure"} <= set(anchors)
    assert {
        "C $$ #",
        "1. &lt;u&gt; &amp;lt; <code>np</code>",
        '&lt;s&gt;<a href="library.md">&lt;q&gt;</a>',
    } <= set(html)
    assert any(line.startswith("&lt;i&gt;<code>") for line in html)


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("\n" + entry("Delete {name}", "Poista {nimi}"), 2, "{nimi} is not a field"),
        (entry("Delete {name}", "Poista {name.__class__}"), 1, "is not a field"),
        (entry("Delete {name}", "Poista {name} {"), 1, "{ is not a field"),
        (entry("Delete {name}", "Poista"), 1, "lacks the field {name}"),
        ('msgid "Search"\nmsgstr "Haku\n', 2, "cannot be read"),
        ('msgid "Search"\nmsgstr “Haku”\n', 2, "straight quotes"),
        ('msgid "Search"\nmsgstr "a "b" c"\n', 2, "cannot be read"),
        ('msgid "Search"\nmsgstring "Haku"\n', 2, "cannot be read"),
        ('\nmsgid "Search"\n\n' + entry("Edit", "Muokkaa"), 2, "entry is wrong"),
        ('msgstr "Haku"\n', 1, "no msgid"),
        (entry("Search", "") + entry("Search", "Haku"), 4, "also on line 1"),
        (forms("solu", ""), 1, "lacks a plural form"),
        (entry("{n} cell", "solu"), 1, "lacks a plural form"),
        (forms("a", "b", "c"), 1, "msgstr[0], msgstr[1]."),
        (HEADER.format("nplurals=2; plural=n;"), 3, "plural rule"),
        (HEADER.format("nplurals=2; plural=n % 0;"), 3, "plural rule"),
        (HEADER.format("nplurals=2; plural=alert(n);"), 3, "plural rule"),
        (HEADER.format("nplurals=INTEGER; plural=EXPRESSION;"), 3, "plural=(n != 1);"),
        (entry("Search", "Hä").encode("latin-1"), 2, "UTF-8"),
    ],
)
def test_a_bad_catalogue_is_refused_at_its_line(tmp_path, text, line, told):
    with pytest.raises(BuildError) as caught:
        catalogue_for("fi", course_with(tmp_path, fi=text))
    assert f"fi.po:{line}: " in str(caught.value) and told in str(caught.value)


def test_a_catalogue_is_read_as_windows_saves_it(tmp_path):
    text = (entry("Search", "Hä") + entry("Serch", "x")).replace("\n", "\r\n").encode("utf-8-sig")
    found = catalogue_for("fi", course_with(tmp_path, fi=text))
    assert found.translations == {("", "Search"): ["Hä"]}
    assert "fi.po:4: Likelab has no message 'Serch'" in found.notes[0]


def test_the_command_lists_every_message_and_loses_no_work(shipped, tmp_path):
    own = "# Short, for phones.\n" + entry("Search", "Ir") + entry("Gone", "Ido")
    files = {"course.toml": 'language = "es-MX"', "index.md": "# Hola", "translations/es.po": own}
    course = write_course(tmp_path / "course", files)
    before = catalogue_for("es-MX", course).translations
    assert main(["translate", str(course)]) == 0
    text = (path := course / "translations" / "es.po").read_text("utf-8")
    assert {po.key_of(entry) for entry in po.read(path).entries if entry.id} == {*all_messages()}
    assert "# Short, for phones." in text and '#~ msgstr "Ido"' in text and "Now: Deshacer" in text
    assert catalogue_for("es-MX", course).translations == before
    assert main(["translate", str(course)]) == 0 and path.read_text("utf-8") == text


def test_extraction_finds_calls_within_calls(tmp_path):
    files = {
        "a.py": '# Translators: Verb.\ngettext("a" "b", x=f([pgettext("c", "d")]), y=N_(T["no"]))',
        "b.ts": 'r = /"/; `${gettext("e", { x: ngettext("f", "fs", n) })}`; gettext(T["no"]);',
        "c.html": '{{ gettext("g", x=gettext("h")) }}',
    }
    found = extract({name: write_course(tmp_path, files) / name for name in files})
    assert set(found) == {("c", "d"), *(("", text) for text in ["ab", *"efgh"])}
    assert (found["", "f"].plural, found["", "ab"].comment) == ("fs", "Verb.")


@pytest.mark.parametrize(("tag", "count"), [("de", "1\u202f500"), ("zh", "1,500"), ("en", "1,500")])
def test_a_count_is_not_grouped_by_the_languages_decimal_mark(tmp_path, tag, count):
    language.use(catalogue_for(tag, tmp_path).mo(bool))
    assert (
        language.ngettext("{n:,} tile", "{n:,} tiles of {a}", 1500, a="1,2")
        == f"{count} tiles of 1,2"
    )
