"""What commands print: results on standard output, and everything else on standard error."""

import json
import math
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

from ponder.core import progress
from ponder.view.text import printable

DONE, NOT_SOLVED, BAD_USAGE = 0, 1, 2


def complain(message: str) -> None:
    with progress.paused():
        print(f"ponder: {printable(message)}", file=sys.stderr, flush=True)


class Printer:
    def __init__(self, stream: TextIO, as_json: bool) -> None:
        self._stream, self._as_json = stream, as_json

    def result(self, record: Mapping[str, Any], text: str) -> None:
        """One result: the record for programs, or the text for people."""
        self._write(json.dumps(_finite(record), default=_plain) if self._as_json else printable(text))

    def remark(self, text: str) -> None:
        """Something for people only."""
        if not self._as_json:
            self._write(printable(text))

    def _write(self, line: str) -> None:
        with progress.paused():
            print(line, file=self._stream, flush=True)


@contextmanager
def printing(as_json: bool) -> Iterator[Printer]:
    """With `as_json`, whatever a user's code prints goes to standard error."""
    printer = Printer(sys.stdout, as_json)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        yield printer


def _finite(record: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has no infinity."""
    return {key: None if each == math.inf else each for key, each in record.items()}


def _plain(value: Any) -> Any:
    return float(value) if hasattr(value, "__float__") else str(value)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("sh") else "s")
