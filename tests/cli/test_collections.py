"""`solve --out`, and the live table."""

import contextlib
import errno
import io
import os
import re
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from rich.console import Console

import ponder
from ponder.arena import problems
from ponder.view.tracker import Tracker
from ponder.worlds.sokoban import read_levels
from ponder.worlds.sokoban.world import WORLD

ONE, TWO, LOST = "#####\n#@$.#\n#####\n", "######\n#@$ .#\n######\n", "######\n#.@$ #\n######\n"
ROOM = "#######\n#     #\n#     #\n#@$ . #\n#     #\n#######\n"


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "levels.xsb"
    path.write_text(f"One\n{ONE}\nLost\n{LOST}\nRoom\n{ROOM}")
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "solved.sok"


def stored(path):
    return {entry.title: entry.solutions for entry in read_levels(path)}


def solving_with(monkeypatch, solve):
    monkeypatch.setattr(problems, "find_world", lambda name: replace(WORLD, solve=solve))


def test_a_run_resumes_and_retries(ponder_, source, out):
    assert ponder_("solve", "sokoban", source, "--out", out, "--level", 3).status == 0
    assert stored(out) == {"One": (), "Lost": (), "Room": ("RR",)}
    ran = ponder_("solve", "sokoban", source, "--out", out, "--json")
    assert [each["status"] for each in ran.records] == ["solved", "unsolvable", "solved"]
    assert (ran.records[0]["expanded"], ran.records[2]["expanded"], ran.records[2]["moves"]) == (1, 0, "RR")
    assert stored(out) == {"One": ("R",), "Lost": (), "Room": ("RR",)}
    assert ponder_("check", "sokoban", out).status == 0
    assert not list(out.parent.glob("*.bak"))


def test_a_wrong_solution_is_replaced_and_an_edit_is_not_lost(ponder_, source, out):
    ponder_("solve", "sokoban", source, "--out", out)
    edited = out.read_text().replace("\nRR\n", "\nRRR\nAuthor: me\n")
    out.write_text(edited)
    assert ponder_("solve", "sokoban", source, "--out", out, "--json").records[2]["moves"] == "RR"
    assert stored(out)["Room"] == ("RR",)
    assert out.with_name("solved.sok.1.bak").read_text() == edited


@pytest.mark.parametrize("option", [("--improve", 0.1), ("--optimal", "pushes")])
def test_a_stored_detour_stays_until_better_is_asked_for(ponder_, source, out, option):
    ponder_("solve", "sokoban", source, "--out", out)
    out.write_text(out.read_text().replace("\nRR\n", "\nRdrUluRurD\n"))
    record = ponder_("solve", "sokoban", source, "--out", out, "--json").records[2]
    assert (record["pushes"], record["optimal"]) == (4, False)
    ponder_("solve", "sokoban", source, "--out", out, *option)
    assert stored(out)["Room"] == ("RR",)


def test_other_files_are_left_alone(ponder_, source, out, tmp_path):
    ponder_("solve", "sokoban", source, "--out", out)
    (tmp_path / "other.xsb").write_text(TWO)
    (tmp_path / "link.sok").symlink_to(out)
    (tmp_path / "newer.sok").write_text(out.read_text().replace("format 1", "format 2"))
    for levels, target, cause in [
        (tmp_path / "other.xsb", source, "no file of Ponder's solutions"),
        (tmp_path / "other.xsb", out, "another collection"),
        (out, tmp_path / "link.sok", "is the input"),
        (source, tmp_path / "newer.sok", "format 2"),
    ]:
        before = target.read_bytes()
        ran = ponder_("solve", "sokoban", levels, "--out", target)
        assert (ran.status, ran.output, target.read_bytes()) == (2, "", before)
        assert cause in ran.errors
    assert "is a folder" in ponder_("solve", "sokoban", source, "--out", tmp_path).errors
    assert "no file format" in ponder_("solve", "npuzzle", "1 2/_ 3", "--out", out).errors


def test_levels_that_left_the_collection_keep_their_solutions(ponder_, source, out):
    ponder_("solve", "sokoban", source, "--out", out)
    source.write_text(f"Two\n{TWO}\nRenamed\n{ONE}")
    ponder_("solve", "sokoban", source, "--out", out)
    assert stored(out) == {"Two": ("RR",), "Renamed": ("R",), "Lost": (), "Room": ("RR",)}


def test_titles_stay_text(tmp_path, out):
    titles = ["#####", "Solution: rr", "Comment:", "dull", "5#|#@$.#|5#|||||", ":: x", "Ünï", "@$.*"]
    rows = "".join(f"<L>{row}</L>" for row in ONE.split())
    levels = "".join(f'<Level Id="{title}">{rows}</Level>' for title in titles)
    path = tmp_path / "odd.slc"
    path.write_bytes(f"<SokobanLevels><LevelCollection>{levels}</LevelCollection></SokobanLevels>".encode())
    list(ponder.solve("sokoban", path, out=out))
    assert stored(out) == {title.replace("|", "¦"): ("R",) for title in titles}


def test_a_later_level_is_saved_while_the_first_still_runs(monkeypatch, source, out):
    def solve(game, state, request):
        for _ in range(3000 * (game.level.title == "One")):
            if stored(out)["Room"]:
                seen.append(stored(out))
                break
            threading.Event().wait(0.02)
        return WORLD.solve(game, state, request)

    seen = []
    solving_with(monkeypatch, solve)
    names = [each.name for each in ponder.solve("sokoban", source, out=out, threads=2)]
    assert (names, seen) == (["One", "Lost", "Room"], [{"One": (), "Lost": (), "Room": ("RR",)}])


def test_one_level_gets_all_the_threads(monkeypatch, source):
    def solve(game, state, request):
        given.append(request.threads)
        return WORLD.solve(game, state, request)

    given = []
    solving_with(monkeypatch, solve)
    list(ponder.solve("sokoban", source, threads=3))
    list(ponder.solve("sokoban", source, threads=3, settings={"level": 1}))
    assert given == [1, 1, 1, 3]


def test_a_full_disk_keeps_what_was_saved(ponder_, monkeypatch, source, out):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    ponder_("solve", "sokoban", source, "--out", out, "--level", 1)
    before = out.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    ran = ponder_("solve", "sokoban", source, "--out", out)
    assert (ran.status, out.read_bytes()) == (2, before)
    assert "No space left" in ran.errors


def test_one_run_writes_a_file_at_a_time(source, out):
    first = ponder.solve("sokoban", source, out=out)
    next(first)
    with pytest.raises(ponder.InputError, match="still running"):
        next(ponder.solve("sokoban", source, out=out))
    first.close()


def test_the_table_counts_and_reads_no_markup():
    tracker, console = Tracker(total=5), Console(file=io.StringIO(), width=80)
    for place, name in enumerate(["[red]a\x1b[2J", "b", "c"]):
        tracker.begin(place, name)
    tracker.finish(1, {"name": "b", "status": "limit", "cost": None, "seconds": 10.0})
    tracker.finish(2, {"name": "c", "status": "solved", "cost": 97, "seconds": 0.25})
    console.print(tracker.table())
    shown = console.file.getvalue()
    assert re.search(r"b +limit +10.0\nc +solved +97 +0.2\n\[red\]a \[2J +running", shown)
    assert "1 of 5 solved, 1 limit, 1 running" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_a_terminal_gets_the_table_and_every_result(source):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "ponder", "solve", "sokoban", source]
    environment = os.environ | {"TERM": "xterm", "PONDER_PROGRESS": "1"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux tells that the other end has closed
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert process.returncode == 1
    assert b"2 of 3 solved, 1 unsolvable" in shown
    assert re.search(rb"One: solved.*Lost: unsolvable.*Room: solved.*Solved 2 of 3", shown, re.DOTALL)
