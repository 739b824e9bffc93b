"""The viewer in Chromium: its first page, a move, scrubbing, and a replay's size."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, command

# From a key press until the frame that shows its result has been painted.
MOVES = """async (keys) => {
  const times = [], viewer = document.querySelector(".viewer");
  for (let turn = 0; turn < 30; turn++) {
    const before = viewer.dataset.step, started = performance.now();
    const key = keys[turn % keys.length];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise((done) => {
      const observer = new MutationObserver(() => viewer.dataset.step !== before && done());
      observer.observe(viewer, { attributes: true });
      setTimeout(done, 300);
    });
    if (viewer.dataset.step !== before) times.push(performance.now() - started);
    await new Promise((done) => setTimeout(done, 130 + Math.random() * 17));
  }
  return times;
}"""
SCRUB = """async () => {
  const slider = document.querySelector("[type=range]"), started = performance.now();
  for (let frame = 0; frame < 300; frame++) {
    slider.value = (frame * 37) % slider.max;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return [300000 / (performance.now() - started), Number(slider.max)];
}"""
SIDEWAYS, ROUND = ["ArrowLeft", "ArrowRight"], ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"]


def viewer(options):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        line, started = [sys.executable, "-m", "ponder", "serve", "--port=0"], time.perf_counter()
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(address := re.search(r"http\S+", server.stdout.readline())[0])
                page.wait_for_function("() => document.querySelector('.card')")
                seconds = time.perf_counter() - started
                yield Row("`ponder serve` until the gallery shows", f"{seconds:.2f} s", "1 s", seconds <= 1)
                page.wait_for_selector("[data-drawn]")
                yield from moves(page, address)
            finally:
                server.kill()
        yield from replays(page, Path(folder, "replay.html"))


def moves(page, address):
    games = {"2048": ROUND, "sokoban": SIDEWAYS, "wumpus": SIDEWAYS, "ship&set.size=200&set.q=0.01": ROUND}
    for game, keys in games.items():
        page.goto("about:blank")
        page.goto(f"{address}#world={game}&seed=1")
        page.wait_for_selector(".choices button")
        times = page.evaluate(MOVES, keys)
        middle, name = statistics.median(times), game.partition("&")[0] + ", 200x200" * ("200" in game)
        yield Row(
            f"from a key to its picture: {name}",
            f"{middle:.0f} ms ({max(times):.0f} at most)",
            "30 ms",
            middle <= 30,
        )


def replays(page, file):
    sizes = []
    for trial in range(10):
        command("run", "ship", "--seed=2027", f"--trial={trial}", "--html", file)
        sizes.append(file.stat().st_size / 1000)
    yield Row(
        "the largest of 10 replays of a ship of size 50", f"{max(sizes):.0f} KB", "500 KB", max(sizes) < 500
    )
    runs = {
        "2048": ["2048", "--agent=expectimax", "--steps=1000"],
        "a 200x200 ship": ["ship", "--set=size=200", "--set=q=0.2", "--agent=bot4"],
    }
    for name, arguments in runs.items():
        command("run", *arguments, "--seed=2027", "--html", file)
        page.goto(file.as_uri())
        page.wait_for_selector("[data-step]")
        rate, steps = page.evaluate(SCRUB)
        yield Row(
            f"scrubbing through {name}, {steps:,} steps", f"{rate:.1f} frames/s", "60", round(rate) >= 60
        )
