import gc
import io
import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from ponder.cli.main import YOUNG_OBJECTS, run
from ponder.core.errors import InputError

gc.set_threshold(YOUNG_OBJECTS)
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


NO_DATA = "the public test data (../shared/data) is absent"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that skips for want of a tool")


def refusing_skips(config):
    report = yield
    if report.skipped and config.getoption("--no-skips") and NO_DATA not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"It may not skip here: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return (yield from refusing_skips(item.config))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return (yield from refusing_skips(collector.config))


@pytest.fixture(scope="session")
def data():
    """The folder of public test data, which lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(NO_DATA)
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep tests out of the user's cache. Parallel workers share one, so that each kernel compiles once."""
    base = tmp_path_factory.getbasetemp()
    run = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PONDER_CACHE", str(run / "cache"))
        yield


class Ran(NamedTuple):
    status: int
    output: str
    errors: str

    @property
    def records(self):
        return [json.loads(line) for line in self.output.splitlines()]


@pytest.fixture
def ponder_(capsys, monkeypatch):
    """Runs the command, from the root of the checkout."""
    monkeypatch.chdir(Path(__file__).parents[1])
    monkeypatch.setenv("PONDER_PROGRESS", "0")

    def call(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        return Ran(run([str(each) for each in arguments]), *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def sandbox():
    from ponder.grading.isolation import choose_sandbox

    try:
        return choose_sandbox("bubblewrap", False, [], 0, 1024)
    except InputError as error:
        pytest.skip(f"bubblewrap does not work here: {error}")
