"""Runs the examples in the README and the manual, and holds the reference to the code."""

import inspect
import pkgutil
import re
import runpy
import shlex
from pathlib import Path

import pytest

import ponder
import ponder.gym
from ponder.agents.catalog import SOLVERS
from ponder.arena.contestants import agents_of, default_of, names_for
from ponder.arena.deciders import DECIDERS, options_of
from ponder.arena.learners import LEARNERS
from ponder.cli.main import app
from ponder.worlds.catalog import BUILT_IN, find_world

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
CODE = "benchmarks", "examples", "src", "tests"
WORLD_HEADINGS = ["Rules", "Settings", "Agents", "Files", "From Python", "Limits"]


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def prose(page):
    return re.sub(r"^```.*?^```", "", read(page), flags=re.DOTALL | re.MULTILINE)


def sections(page):
    parts = re.split(r"^## (.*)\n", prose(page), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def quoted(text):
    """The names that begin a span of code."""
    return set(re.findall(r"`([\w.-]*)[^`]*`", text))


def links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / (path or page.name)).resolve(), anchor


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def with_blocks(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@with_blocks("python")
def test_python_blocks(page, tmp_path, monkeypatch, capsys):
    """A page's blocks run as one script. A `print` with a comment must print what the comment says."""
    script = "\n".join(blocks(page, "python"))
    (tmp_path / "page.py").write_text(script, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(tmp_path / "page.py"), run_name="__main__")
    printed = iter(capsys.readouterr().out.splitlines())
    for promised in re.findall(r"print\(.*\)  # (.*)", script):
        assert promised in printed


@with_blocks("console")
def test_console_blocks(page, ponder_):
    """Each command must print what follows it, where `...` stands for any text."""
    for session in blocks(page, "console"):
        for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", session, re.MULTILINE):
            piped, _, command = line.rpartition(" | ")
            program, *arguments = shlex.split(command)
            assert program == "ponder"
            ran = ponder_(*arguments, stdin=" ".join(shlex.split(piped)[1:]))
            pattern = ".*".join(map(re.escape, shown.strip().split("...")))
            assert re.fullmatch(pattern, ran.output.strip(), re.DOTALL), (command, ran.output, ran.errors)


def test_shell_blocks_use_commands_and_options_that_exist():
    """These are too slow to run, or need the reader's own files."""
    scripts = "".join(block for page in PAGES for block in blocks(page, "sh")).replace("\\\n", "")
    lines = re.findall(r"^ponder (.*)", scripts, re.MULTILINE)
    assert lines
    for line in lines:
        app.parse_args(shlex.split(line, comments=True), exit_on_error=False, print_error=False)


def test_source_files_that_pages_name_exist():
    sources = [path.as_posix() for folder in CODE for path in (ROOT / folder).rglob("*.py")]
    named = {each for page in PAGES for each in re.findall(r"`(\w+/[\w/]+\.py)`", prose(page))}
    assert not {each for each in named if not any(path.endswith(f"/{each}") for path in sources)}


def test_links_lead_somewhere():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert not {page.resolve() for page in DOCS.rglob("*.md")} - listed


def test_the_readmes_game_has_20_lines():
    assert len(blocks(ROOT / "README.md", "python")[0].splitlines()) <= 20


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_worlds_page_names_all_that_it_declares(name):
    world, parts = find_world(name), sections(DOCS / "worlds" / f"{name}.md")
    assert list(parts) == WORLD_HEADINGS
    assert not {each.name for each in world.settings} - quoted(parts["Settings"])
    options = [option.name for agent in agents_of(world).values() for option in agent.options]
    assert not {*names_for(world), *options, *world.heuristics} - quoted(parts["Agents"])
    assert f"`{default_of(world)}`" in parts["Agents"]


def test_every_agent_can_be_chosen():
    agents = {*LEARNERS, *(name for world in BUILT_IN for name in names_for(find_world(world)))}
    first_cells = re.findall(r"^\|[^|]*", prose(DOCS / "choosing.md"), re.MULTILINE)
    assert quoted("".join(first_cells)) == agents | {"default"}


def test_every_option_of_a_generic_agent_is_described():
    options = {
        "choosing.md": [each for _, settings in SOLVERS.values() for each in settings],
        "deciders.md": [each for name in DECIDERS for each in options_of(name)],
        "learning.md": [each for learner in LEARNERS.values() for each in learner.options],
    }
    for page, settings in options.items():
        assert not {each.name for each in settings} - quoted(prose(DOCS / page))


def test_the_library_reference_has_every_public_name():
    names = {*ponder.__all__}
    for module in "worlds", "gym":
        names |= {f"{module}.{name}" for name in getattr(ponder, module).__all__}
    for module in "bits", "chance":
        functions = inspect.getmembers(getattr(ponder, module), inspect.isfunction)
        names |= {f"{module}.{name}" for name, _ in functions if not name.startswith("_")}
    assert not names - quoted(prose(DOCS / "library.md"))


def test_the_library_references_signatures_are_the_codes():
    """In the first cell of a row, or under its full name, a call is a signature."""
    text = prose(DOCS / "library.md")
    first_cells = "".join(re.findall(r"^\|[^|]*", text, re.MULTILINE))
    calls = re.findall(r"`([\w.]+)(\(.*?\))`", first_cells) + re.findall(r"`ponder\.([\w.]+)(\(.*?\))`", text)
    for name, written in calls:
        parameters = inspect.signature(pkgutil.resolve_name(f"ponder.{name}")).parameters.values()
        plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
        assert name + written == name + str(inspect.Signature(plain))
    functions = {name for name in ponder.__all__ if inspect.isfunction(getattr(ponder, name))}
    assert not functions - dict(calls).keys()


@pytest.mark.parametrize("name", ["jugs", "pancakes", "route"])
def test_examples_are_short(name):
    assert len((ROOT / "examples" / f"{name}.py").read_text().splitlines()) < 30
