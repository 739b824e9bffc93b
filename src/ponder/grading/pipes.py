"""A process's standard streams, made to act as a channel's sockets, which Windows cannot hand on."""

import subprocess
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

# The guest takes copies, so that nothing that an agent prints or reads can touch the pipes.
FINDING_THE_ENDS = (
    "ends = [os.dup(each) for each in (1, 0, 2, 2)]; "
    "os.dup2(2, 1); os.dup2(os.open(os.devnull, os.O_RDONLY), 0)"
)


class Pipes:
    def __init__(self, process: "subprocess.Popen[bytes]", patience: float) -> None:
        assert process.stdin
        assert process.stdout
        self._orders, self._replies, self._patience = process.stdin, process.stdout, patience
        self._lines = SimpleQueue[bytes]()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with self._replies:
            for line in self._replies:
                self._lines.put(line)
        self._lines.put(b"")

    def sendall(self, data: bytes) -> None:
        try:
            self._orders.write(data)
            self._orders.flush()
        except OSError as error:
            raise ConnectionError from error

    def recv(self, size: int) -> bytes:
        """A whole line, whatever the size; or nothing, ever after the process has ended."""
        try:
            line = self._lines.get(timeout=self._patience)
        except Empty:
            raise BlockingIOError from None
        if not line:
            self._lines.put(line)
        return line

    def close(self) -> None:
        with suppress(OSError):
            self._orders.close()
