"""What a newcomer meets first: help, completion, typing mistakes and missing extras."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ponder.cli.main import app
from ponder.core.errors import PonderError, needed

COMMANDS = [name for name in app if not name.startswith("-")]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_has_each_commands_options_and_no_others(command):
    page = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {command}\n")[2].partition("\n## ")[0]
    usage = section.partition("```text\n")[2].partition("```")[0]
    usage = usage.replace("SETTINGS", "--set --goal --size --seed --level --optimal --improve")
    arguments = app[command].assemble_argument_collection()
    options = {
        each.name for each in arguments if each.name.startswith("--") and not each.is_positional_only()
    }
    assert usage.startswith(f"ponder {command}")
    assert set(re.findall(r"--[a-z-]+", usage)) == options


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_examples_that_parse(command, ponder_):
    examples = [line for line in app[command].help.splitlines() if line.strip().startswith("ponder ")]
    assert f"ponder {command}" in ponder_(command, "--help").output.partition("\n")[2]
    for example in examples:
        app.parse_args(shlex.split(example)[1:], exit_on_error=False)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("slove npuzzle", "solve"),
        ("solve npuzzle --agnt astar", "--agent"),
        ("solve npuzle", "npuzzle"),
        ("solve npuzzle --agent a-star", "astar"),
        ("solve npuzzle --heuristic MANHATAN", "manhattan"),
        ("solve npuzzle --agent BFS", "breadth-first"),
        ("solve sokoban --optimal push", "pushes"),
        ("run ship --agent forcast", "forecast"),
        ("run ship --set sise=9", "size"),
    ],
)
def test_a_mistyped_name_gets_the_nearest(typed, meant, ponder_):
    assert meant in ponder_(*typed.split()).errors.partition("Did you mean")[2].partition("?")[0]


@pytest.mark.parametrize(
    ("words", "offered", "not_offered"),
    [
        (["solve", "s"], "sokoban", "examples/"),
        (["solve", "exa"], f"examples{os.sep}jugs.py", f"examples{os.sep}rubric.toml"),
        (["run", "ship", "--agent", ""], "forecast", "logic"),
        (["run", "wampa", "--map", "S"], "S6", "README.md"),
        (["run", "ship", "--set", ""], "q=", "pits="),
        (["solve", "npuzzle", "--heuristic", ""], "manhattan", "matching"),
        (["solve", "examples/pancakes.py", "--heuristic", ""], None, "gaps"),  # the file is not run
    ],
)
def test_tab_offers_what_suits_the_world(words, offered, not_offered, ponder_):
    offers = [line.partition("\t")[0] for line in ponder_("__complete", *words).output.splitlines()]
    assert offered is None or offered in offers
    assert not_offered not in offers


@pytest.mark.skipif(not shutil.which("bash"), reason="there is no bash")
def test_completion_in_bash():
    asking = "COMP_WORDS=(ponder solve sok) COMP_CWORD=2 COMP_LINE='ponder solve sok' COMP_POINT=16"
    script = f'{app.generate_completion(shell="bash")}\n{asking}\n_ponder\necho "${{COMPREPLY[@]}}"'
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        ["bash"], input=script, text=True, capture_output=True, env=os.environ | {"PATH": path}
    )
    assert ran.stdout.split() == ["sokoban"]


def test_only_agents_that_can_play_are_listed(ponder_):
    assert ponder_("list", "2048", "--json").records[0]["agents"] == ["expectimax", "mcts", "random"]


def test_a_missing_extra_names_a_command_that_needs_no_clone():
    with pytest.raises(PonderError, match="This needs the extra 'rl'") as raised:
        needed("no_such_module", "rl", "This")
    command = shlex.split(str(raised.value).splitlines()[-1], posix=os.name == "posix")
    assert command == [sys.executable, "-m", "pip", "install", "gymnasium>=1.4"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "errors"),
    [
        ("cache >/dev/full", 2, "ponder: Standard output: No space left on device.\n"),
        ("cache >&- <&-", 0, ""),
        ("cahce 2>/dev/full", 2, ""),
    ],
)
def test_streams_that_cannot_be_written(line, status, errors):
    ran = subprocess.run(
        f"{shlex.quote(sys.executable)} -m ponder {line}", shell=True, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stderr) == (status, errors)
