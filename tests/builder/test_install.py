"""Likelab installed outside the checkout, from nothing but the manual's commands."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from support.courses import ROOT, serving
from support.pages import Cell, wait_until_offline_ready


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed, so that what is tested is what would be pushed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in call("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        call("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_new_course_runs_offline_under_a_sub_path(visitor, repository, tmp_path, source):
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    what = f"git+{repository.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "pip", "wheel", *offline, "-w", tmp_path, ".", cwd=repository)
        what = next(tmp_path.glob("likelab-*.whl"))

    # The new environment borrows our dependencies, but a plain path does not bring the checkout.
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    packages = next((tmp_path / "env").rglob("site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = scripts / "python"
    call(python, "-m", "pip", "install", "--ignore-installed", *offline, what, cwd=tmp_path)
    site = call(python, "-c", "from likelab.paths import SITE; print(SITE)", cwd=tmp_path)
    assert site.startswith(str(packages.resolve()))

    call(scripts / "likelab", "new", "my-course", cwd=tmp_path)
    assert "runs went as" in call(scripts / "likelab", "check", "my-course", cwd=tmp_path)
    call(scripts / "likelab", "build", "my-course", "--out", "dist", cwd=tmp_path)

    host = visitor.serve(tmp_path / "dist")
    page = visitor.open(host.url)
    wait_until_offline_ready(page)
    host.close()
    page.get_by_role("main").get_by_role("link", name="Waiting for the bus").click()
    assert Cell(page).run("len(read_table('data/gaps.csv')['minutes'])") == "12\n"
    with serving([scripts / "likelab"], tmp_path / "my-course") as url:
        visitor.origins.append(url)
        preview = visitor.open(url + "waiting-times.html")
        assert Cell(preview).run("6 * 7") == "42\n"
        preview.close()
