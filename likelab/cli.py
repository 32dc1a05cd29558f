"""The command line."""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from likelab.errors import BuildError
from likelab.paths import SITE
from likelab.report import megabytes, say

if TYPE_CHECKING:
    from likelab.builder import Builder


def main(arguments: list[str] | None = None) -> int:
    if arguments is None and sys.getfilesystemencoding() != "utf-8":  # As under LC_ALL=C.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot take every letter.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args((sys.argv[1:] if arguments is None else arguments) or ["build"])
    try:
        return int(options.action(options) or 0)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"{error.filename}: {error.strerror}." if error.filename else error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="likelab", description="Courses that run in a browser.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    course = argparse.ArgumentParser(add_help=False)
    course.add_argument(
        "course",
        nargs="?",
        type=Path,
        help="a course or a book (default: this folder if it is one, or Likelab's own course)",
    )
    course.add_argument(
        "--mirror",
        metavar="DIR_OR_URL",
        help="where the optional packages come from, or 'none' (default: Pyodide's own site)",
    )

    build = commands.add_parser("build", parents=[course], help="write the site to a folder")
    build.add_argument("--out", type=Path, default=Path("dist"), help="default: dist")
    build.add_argument(
        "--keep-going", action="store_true", help="publish a page that fails, without running it"
    )
    build.set_defaults(action=_build)

    serve = commands.add_parser("serve", parents=[course], help="preview, and rebuild on changes")
    serve.add_argument("--port", type=_port, default=8000, help="default: 8000")
    serve.set_defaults(action=_serve)

    check = commands.add_parser("check", parents=[course], help="prove exercises and sliders")
    check.add_argument(
        "--only", action="append", metavar="LESSON.md", help="run just this lesson; may be repeated"
    )
    check.set_defaults(action=_check)

    new = commands.add_parser("new", help="start a course")
    new.add_argument("folder", type=Path)
    new.add_argument("--full", action="store_true", help="start from Likelab's own course")
    new.set_defaults(action=_new)

    translate = commands.add_parser("translate", help="write or update a course's .po file")
    translate.add_argument("course", nargs="?", type=Path, default=Path(), help="default: here")
    translate.add_argument(
        "--language", type=_language, metavar="TAG", help="default: the course's language"
    )
    translate.set_defaults(action=_translate)

    run = commands.add_parser("run", help="run a program on this machine, drawing with matplotlib")
    run.add_argument("file", type=Path)
    run.set_defaults(action=_run)
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is not a number from 0 to 65535")
    return int(text)


def _language(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", text):
        raise argparse.ArgumentTypeError(f"{text} is not a language tag, such as fr or pt-BR")
    return text


# Each command imports what it needs, so that the quick ones start at once.


def _open_builder(mirror: str | None) -> AbstractContextManager["Builder"]:
    from likelab.bundle import bundle
    from likelab.runtime.python import Python

    # A build makes many small objects and keeps nearly all, so looking for garbage is wasted time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    python = Python(bundle())  # Pyodide boots while the rest of the builder is imported.
    from likelab.builder import open_builder

    return open_builder(mirror, python)


def _course(options: argparse.Namespace) -> Path:
    from likelab.course.projects.outline import is_course

    is_likelab = (Path.cwd() / "likelab" / "cli.py").is_file()
    return options.course or (Path() if not is_likelab and is_course(Path()) else SITE / "course")


def _build(options: argparse.Namespace) -> None:
    with _open_builder(options.mirror) as builder:
        from likelab.publish import check_destination, publish

        check_destination(options.out)
        site = builder.build(_course(options), keep_going=options.keep_going)
    publish(site, options.out)
    say(
        f"Built {options.out}: first visit {megabytes(site.first_visit)}, "
        f"kept for offline use {megabytes(site.offline)}, total {megabytes(site.total)}.",
        style="bold",
    )


def _serve(options: argparse.Namespace) -> None:
    from likelab.serve import Preview, serve

    with Preview(options.port) as preview, _open_builder(options.mirror) as builder:
        serve(preview, builder, _course(options))


def _check(options: argparse.Namespace) -> None:
    with _open_builder(options.mirror) as builder:
        runs = builder.check(_course(options), *options.only or ())
    say(f"All {runs} runs went as the course says.", style="bold")


def _new(options: argparse.Namespace) -> None:
    from likelab.new import new_course

    new_course(options.folder, full=options.full)
    typed = f'"{options.folder}"' if " " in str(options.folder) else options.folder
    say(f"Made {options.folder}. Preview it with: likelab serve {typed}")
    say(f"In a clone of Likelab, that is: python3 build.py serve {typed}")


def _translate(options: argparse.Namespace) -> None:
    from likelab.course.config import load_config
    from likelab.course.load import language_of
    from likelab.course.projects.outline import find_book
    from likelab.course.translations.tags import Tag
    from likelab.course.translations.update import update

    folder = options.course
    config = load_config(folder)
    language = options.language or language_of(config, find_book(folder, config))
    say(update(folder, Tag.parse(language)))


def _run(options: argparse.Namespace) -> int:
    from pycore.desktop import run_file

    return run_file(options.file)
