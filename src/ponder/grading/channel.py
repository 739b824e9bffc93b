"""Ponder's end of a student's process: starts it, sends it orders, and waits no longer than it may take."""

import inspect
import json
import os
import pickle
import re
import signal
import socket
import struct
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import IO, Any

import cloudpickle
import psutil

from ponder.core.errors import InputError
from ponder.core.faults import ERROR, INVALID, TIMEOUT, Fault
from ponder.grading import guest, pipes, sandboxes
from ponder.grading.clock import Clock
from ponder.grading.confinement import Terms
from ponder.native.origins import PACKAGE, is_built_in

SLICE, START_SECONDS, SEND_SECONDS = 0.003, 60, 20
STALL = 50  # times the limit, by the wall clock, for a wait that is neither computing nor sleep
MOST_REPLY, MOST_REMEMBERED = 2**20, 2000
FAILED = ord(guest.FAILED)
START = (
    "import os, sys; sys.path[:] = {path!r}; {finding_ends}; "
    "from ponder.grading.guest import main; main(*ends, {home!r})"
)
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"),
}
ADVICE = {
    "MemoryError": "It ran out of memory.",
    "SystemExit": "An agent must return an action, and not exit.",
    "EOFError": "There is no keyboard: input() cannot be used.",
    "PermissionError": "A graded agent cannot start a process, use the network, or reach outside its folder.",
}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """It remembers what it has sent, so a percept that comes again takes two bytes."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type) and is_built_in(value) and value.__name__.endswith("Percept"):
            return guest.percept_class, (value.__name__, value._fields)  # type: ignore[attr-defined]
        module = inspect.getmodule(value) if isinstance(value, type | FunctionType) else None
        if module is None or (getattr(module, "__file__", None) or sandboxes.PYTHON).startswith(
            tuple(sandboxes.visible())
        ):
            return super().reducer_override(value)
        cloudpickle.register_pickle_by_value(module)  # the instructor's own file is out of the guest's reach
        try:
            return super().reducer_override(value)
        finally:
            cloudpickle.unregister_pickle_by_value(module)


class Channel:
    def __init__(self, sandbox: str, terms: Terms, home: Path, folder: Path, log: IO[bytes]) -> None:
        """`home` is all that the process may write, and `folder` is where in it the process starts."""
        self._home, self._traces, self.is_open = home, tempfile.TemporaryFile(), True  # noqa: SIM115
        self._orders: socket.socket | pipes.Pipes
        self._replies: socket.socket | pipes.Pipes
        self._process = self._start_on_windows(log) if sandboxes.IS_WINDOWS else self._start(sandbox, log)
        self._python = psutil.Process(self._process.pid)
        self.clock, self._sent = Clock(self._python), 0
        self._pickler = self._new_pickler()
        try:
            self.request(("confine", terms, str(folder)), START_SECONDS)
        except Fault as fault:
            cause = self._last_words.strip().rpartition("\n")[2] or fault.message
            self.close()
            raise InputError(cause) from None
        except BaseException:
            self.close()
            raise
        # No student's code has run yet, so the last of the line is Python.
        self._family = (
            [self._python, *self._python.children(recursive=True)]
            if sandbox == sandboxes.BUBBLEWRAP
            else [self._python]
        )
        self._python = self._family[-1]
        self.clock = Clock(self._python)

    _last_words, _family = "", list[psutil.Process]()

    def _start(self, sandbox: str, log: IO[bytes]) -> "subprocess.Popen[bytes]":
        # One each way: on a single socket, the guest's reading would wake this process for nothing.
        (self._orders, far_orders), (self._replies, far) = socket.socketpair(), socket.socketpair()
        self._orders.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", SEND_SECONDS, 0))
        self._replies.setsockopt(
            socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 0, int(SLICE * 1e6))
        )
        handed = far.fileno(), far_orders.fileno(), log.fileno(), self._traces.fileno()
        with far, far_orders:
            return subprocess.Popen(
                [*sandboxes.wrapper(sandbox, self._home), *self._command(f"ends = {handed}")],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._traces,
                pass_fds=handed,
                cwd=self._home,
                env={"HOME": str(self._home), "TMPDIR": str(self._home), **ENVIRONMENT},
                start_new_session=True,
            )

    def _start_on_windows(self, log: IO[bytes]) -> "subprocess.Popen[bytes]":
        """Only trusted code runs there."""
        process = subprocess.Popen(
            self._command(pipes.FINDING_THE_ENDS),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=self._home,
            env=os.environ | ENVIRONMENT,
        )
        self._orders = self._replies = pipes.Pipes(process, SLICE)
        return process

    def _command(self, finding_ends: str) -> list[str]:
        path = [*sandboxes.import_path(), str(PACKAGE.parent)]
        script = START.format(path=path, finding_ends=finding_ends, home=str(self._home))
        return [sandboxes.PYTHON, "-SBP", "-c", script]

    def _new_pickler(self) -> _Pickler:
        return _Pickler(SimpleNamespace(write=self._orders.sendall), pickle.HIGHEST_PROTOCOL)

    def request(self, order: tuple[Any, ...], seconds: float) -> bytes:
        """The reply, with its first letter and its line's end. It is the student's to forge."""
        self._sent += 1
        try:
            if self._sent % MOST_REMEMBERED == 0:
                self._pickler.dump(None)
                self._pickler = self._new_pickler()
            self._pickler.dump(order)
            reply = self._replies.recv(4096)
        except BlockingIOError:
            reply = b""
        except ConnectionError:
            raise self._death() from None
        if reply[-1:] != b"\n":
            reply = self._wait(reply, seconds)
        if reply[0] == FAILED:
            raise self._failure(reply)
        return reply

    def _wait(self, reply: bytes, seconds: float) -> bytes:
        started, deadline = self.clock.read(), time.monotonic() + STALL * seconds + SEND_SECONDS
        while reply[-1:] != b"\n":
            # Asleep with no reply after it, it was sleeping on purpose, and not waiting for an order.
            was_asleep, before = self.clock.is_asleep(), time.monotonic()
            try:
                if not (more := self._replies.recv(MOST_REPLY)):
                    raise self._death()
                reply += more
            except BlockingIOError:
                self.clock.add_sleep(min(time.monotonic() - before, 4 * SLICE) * was_asleep)
            except ConnectionError:
                raise self._death() from None
            if len(reply) > MOST_REPLY:
                self.close()
                raise Fault(INVALID, "The agent's answer is far too long to be an action.")
            if self.clock.read() - started > seconds or before > deadline:
                raise self.interrupted(f"The agent took over {seconds:.3g} s to answer.")
            self.while_waiting()
        return reply

    def while_waiting(self) -> None:
        """For the owner to replace."""

    def interrupted(self, message: str) -> Fault:
        """Ends the process, after asking it where it is."""
        with suppress(psutil.Error):
            if not sandboxes.IS_WINDOWS:
                self._python.send_signal(signal.SIGUSR1)
        for _ in range(20):
            time.sleep(0.002)
            if os.fstat(self._traces.fileno()).st_size:
                break
        self.close()
        return Fault(TIMEOUT, message, self._place())

    def _death(self) -> Fault:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        status = self._process.returncode
        self.close()
        number = -status if status and status < 0 else (status or 0) - 128  # as bubblewrap reports a signal
        cause = signal.strsignal(number) if 0 < number < signal.NSIG else f"exit status {status}"
        return Fault(
            ERROR,
            f"The agent's process ended ({'its channel was closed' if status is None else cause}).",
            self._place(),
        )

    def _place(self) -> str:
        """The student's own lines among those that Python wrote as it was stopped, outermost first."""
        lines = re.findall(rf'  File "{re.escape(str(self._home))}/(.*)', self._last_words)
        return "\n".join(f'  File "{each}' for each in reversed(lines[: guest.MOST_FRAMES]))

    def _failure(self, reply: bytes) -> Fault:
        try:
            kind, message, trace = (str(each)[: 2 * guest.MOST_TEXT] for each in json.loads(reply[1:]))
        except (ValueError, TypeError, RecursionError):
            return self.garbled()
        if kind == "MemoryError":
            self.close()
        advice = f". {ADVICE[kind]}" if kind in ADVICE else ""
        return Fault(INVALID if kind == "IllegalActionError" else ERROR, message + advice, trace)

    def garbled(self) -> Fault:
        self.close()
        return Fault(INVALID, "The agent's process wrote something that is no answer.")

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self.clock.read()
        for each in reversed(self._family[1:]):
            with suppress(psutil.Error):
                each.kill()
        if self._family[1:]:  # bubblewrap ends once all within it have
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        if self._process.returncode is None:
            with suppress(OSError):
                self._process.kill() if sandboxes.IS_WINDOWS else os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._traces.seek(0)
        self._last_words = self._traces.read(20_000).decode(errors="replace")
        self._replies.close()
        self._orders.close()
        self._traces.close()
