"""What commands print: results on standard output, and everything else on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TextIO

from ponder.core import progress
from ponder.core.errors import InputError
from ponder.core.plain import plain
from ponder.view.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

DONE, NOT_SOLVED, BAD_USAGE = 0, 1, 2
OUTPUT = "Standard output"


def complain(message: str) -> None:
    with progress.paused(), suppress(OSError):
        print(f"ponder: {printable(message)}", file=sys.stderr, flush=True)


class Printer:
    def __init__(self, stream: TextIO, as_json: bool) -> None:
        self._stream, self._as_json = stream, as_json

    def result(self, record: Mapping[str, Any], text: str) -> None:
        """One result: the record for programs, or the text for people."""
        self._write(json.dumps(plain(record)) if self._as_json else printable(text))

    def results(self, records: Iterable[Mapping[str, Any]], text: str) -> None:
        """Several records, which people get as one text."""
        for record in records if self._as_json else ():
            self.result(record, "")
        self.remark(text)

    def drawing(self, drawing: "Text") -> None:
        if not self._as_json:
            with self._console.capture() as drawn:  # Rich has its own exit status for a closed pipe
                self._console.print(drawing, soft_wrap=True, end="")
            self._write(drawn.get())

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console

        return Console(file=self._stream, highlight=False)

    def remark(self, text: str) -> None:
        """Something for people only."""
        if not self._as_json:
            self._write(printable(text))

    def _write(self, line: str) -> None:
        try:
            with progress.paused():
                print(line, file=self._stream, flush=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"{OUTPUT}: {error.strerror}.") from None


@contextmanager
def printing(as_json: bool) -> Iterator[Printer]:
    """With `as_json`, whatever a user's code prints goes to standard error."""
    printer = Printer(sys.stdout, as_json)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        yield printer
