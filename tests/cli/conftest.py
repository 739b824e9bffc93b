import io
import json
from pathlib import Path
from typing import NamedTuple

import pytest

from ponder.cli.main import run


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
    monkeypatch.chdir(Path(__file__).parents[2])
    monkeypatch.setenv("PONDER_PROGRESS", "0")

    def call(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        return Ran(run([str(each) for each in arguments]), *capsys.readouterr())

    return call
