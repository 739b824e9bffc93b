"""The ways to keep a student's process from everything but Python's libraries and its own folder."""

import os
import shutil
import site
import socket
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from ponder.core.errors import InputError
from ponder.native.origins import PACKAGE

SANDBOXES = BUBBLEWRAP, USER = "bubblewrap", "user"
TRUST = "trust"
IS_WINDOWS = sys.platform == "win32"
SPARE_USERS = range(61184, 65520)  # those that systemd keeps for short-lived services
SYSTEM = ("/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/etc/ld.so.cache")
PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))


@cache
def import_path() -> list[str]:
    """Python's own libraries and the installed ones, without the instructor's folders."""
    standard = sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    return [each for each in sys.path if each.startswith(standard) or each in installed]


@cache
def visible() -> list[str]:
    paths = [*SYSTEM, PYTHON, str(Path(sys.base_prefix, "lib")), *import_path(), str(PACKAGE)]
    return [each for each in dict.fromkeys(paths) if Path(each).exists()]


def wrapper(sandbox: str, home: Path) -> list[str]:
    """What goes before the command that starts Python."""
    if sandbox != BUBBLEWRAP:
        return []
    if not (program := shutil.which("bwrap")):
        raise InputError("bubblewrap is not installed")
    apart = (
        "--unshare-all --unshare-user --uid 65534 --gid 65534 --cap-drop ALL --new-session --die-with-parent"
    )
    libraries = [word for each in visible() for word in ("--ro-bind", each, each)]
    devices = [word for each in (os.devnull, "/dev/urandom") for word in ("--dev-bind", each, each)]
    own = ["--bind", str(home), str(home), "--remount-ro", "/", "--chdir", str(home)]
    return [program, *apart.split(), *libraries, *devices, *own, "--"]


@contextmanager
def own_user(sandbox: str) -> Iterator[int | None]:
    """A number that no account, and no other submission, has."""
    if sandbox != USER:
        yield None
        return
    import pwd

    if os.geteuid() != 0:
        raise InputError("only root can give each submission a user of its own")
    taken = {each.pw_uid for each in pwd.getpwall()}
    with _reserved("user", (each for each in SPARE_USERS if each not in taken)) as user:
        if user is None:
            raise InputError("no user number is free")
        yield user


@contextmanager
def own_core() -> Iterator[None]:
    """Keep this thread and its processes on one core. A move is several times quicker than across two."""
    if not hasattr(os, "sched_getaffinity"):
        yield
        return
    import psutil

    allowed, present = os.sched_getaffinity(0), psutil.Process().cpu_num()
    with _reserved("core", sorted(allowed, key=lambda each: each != present)) as core:
        os.sched_setaffinity(0, allowed if core is None else {core})
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)


@contextmanager
def _reserved(kind: str, numbers: Iterable[int]) -> Iterator[int | None]:
    """The first that no other grading holds. The name of a socket is a lock that dies with its process."""
    with ExitStack() as held:
        lock, found = held.enter_context(socket.socket(socket.AF_UNIX)), None
        for number in numbers:
            with suppress(OSError):
                lock.bind(f"\0ponder-{kind}-{number}")
                found = number
                break
        yield found
