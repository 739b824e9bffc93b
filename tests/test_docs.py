"""Runs the examples in the README and the manual."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_blocks(page, tmp_path):
    """A page's blocks run as one script. A `print` with a comment must print what the comment says."""
    script = "\n".join(blocks(page, "python"))
    (tmp_path / "page.py").write_text(script, encoding="utf-8")
    ran = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    printed = iter(ran.stdout.splitlines())
    for promised in re.findall(r"print\(.*\)  # (.*)", script):
        assert promised in printed


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_console_blocks(page):
    """Each command must print what follows it, where `...` stands for any text."""
    for session in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", session, re.MULTILINE):
            piped, _, command = command.rpartition(" | ")
            typed = " ".join(shlex.split(piped)[1:])
            arguments = [sys.executable, "-m", *shlex.split(command)]
            ran = subprocess.run(arguments, cwd=ROOT, input=typed, capture_output=True, text=True)
            pattern = ".*".join(map(re.escape, shown.strip().split("...")))
            assert re.fullmatch(pattern, ran.stdout.strip(), re.DOTALL), (command, ran.stdout, ran.stderr)


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CONTRIBUTING.md"]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), (page.name, link)


@pytest.mark.parametrize("name", ["jugs", "pancakes", "route"])
def test_examples_are_short(name):
    assert len((ROOT / "examples" / f"{name}.py").read_text().splitlines()) < 30
