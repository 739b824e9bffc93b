import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHOUTER = """
class Shouter:
    def act(self, percept):
        return "climb"

    def explain(self):
        return '</script><img src=x onerror="document.title=1">'
"""
SPINNER = """
import time

class Spinner:
    def act(self, percept):
        time.sleep(2.5)
        return "left"
"""


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("served")
    (made / "shouter.py").write_text(SHOUTER)
    (made / "spinner.py").write_text(SPINNER)
    return made


@pytest.fixture(scope="session")
def address(folder, own_cache):
    """Of a server that offers two games and two agents of a user's."""
    games = [str(ROOT / "examples" / each) for each in ("jugs.py", "doors.py")]
    line = [
        sys.executable,
        "-m",
        "ponder",
        "serve",
        *games,
        "--agent=shouter.py",
        "--agent=spinner.py",
        "--port=0",
    ]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http\S+", server.stdout.readline())[0]
        server.kill()


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    api.expect.set_options(timeout=60_000)  # an agent may have to be compiled
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """The test fails on any error in the console, and on any request that leaves this machine."""
    page, errors = browser.new_page(has_touch=True, reduced_motion="reduce"), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on(
        "request",
        lambda request: re.match(r"https?://(?!127\.0\.0\.1)", request.url) and errors.append(request.url),
    )
    yield page
    page.close()
    assert not errors
