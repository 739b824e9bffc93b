"""What a graded agent's process does to itself before it runs a student's code. None of it can be undone."""

import ctypes
import errno
import os
import signal
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

MOST_FILE_BYTES, MOST_OPEN_FILES = 2**26, 64
PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, CLONE_THREAD = 1, 38, 0x10000
ALLOW, REFUSE, EQUALS_UNDER_MASK = 0x7FFF_0000, 0x0005_0000, 7  # as libseccomp numbers them
# New processes, the network, memory that no limit counts, and ways out of the process or its folder.
NEVER = """fork vfork execve execveat socket io_uring_setup shmget msgget semget mq_open add_key request_key
    keyctl ptrace process_vm_readv process_vm_writev unshare setns mount bpf perf_event_open userfaultfd
    setsid setpgid link linkat symlink symlinkat chmod fchmod fchmodat fchmodat2 sched_setaffinity
    setpriority"""
WRITING = "creat openat2 mkdir mkdirat mknod mknodat rename renameat renameat2 truncate unlink unlinkat rmdir"
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # Landlock's calls, alike on every processor
READ_FILE, READ_FOLDER, WRITE_FILE, TRUNCATE = 4, 8, 2, 1 << 14


class Terms(NamedTuple):
    megabytes: int
    user: int | None
    """Who to become. Landlock then does what bubblewrap would, or else nothing may be written."""
    visible: Sequence[str]
    is_trusted: bool


class _Condition(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("test", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


def confine(terms: Terms) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_AS: terms.megabytes * 2**20, resource.RLIMIT_FSIZE: MOST_FILE_BYTES}
    for name, most in (limits | {resource.RLIMIT_NOFILE: MOST_OPEN_FILES, resource.RLIMIT_CORE: 0}).items():
        with suppress(ValueError):  # it is lower already, or macOS does not keep it
            resource.setrlimit(name, (most, most))
    if sys.platform != "linux":
        return
    libc, may_write = ctypes.CDLL(None, use_errno=True), True
    _checked(libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    try:
        seccomp = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        if not terms.is_trusted:
            raise OSError(
                "libseccomp is not installed (on Debian and Ubuntu: apt install libseccomp2)"
            ) from None
        seccomp = None
    if terms.user is not None:
        _hold_libraries_open()
        may_write = _landlock(libc, terms.visible)
        os.setgroups([])
        os.setresgid(*[terms.user] * 3)
        os.setresuid(*[terms.user] * 3)
    _checked(libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))  # a change of user would clear it
    if seccomp:
        _filter_calls(seccomp, may_write)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(f"the system refused a restriction ({os.strerror(ctypes.get_errno() or -result)})")
    return result


def _hold_libraries_open() -> None:
    """Python may lie in a folder that others cannot enter, such as /root. An open folder gets round it."""
    homes = [*sys.path, *sys.modules["ponder"].__path__]
    held = {each: f"/proc/self/fd/{os.open(each, os.O_PATH)}" for each in homes if os.path.isdir(each)}  # noqa: PTH112

    def through_held(path: str) -> str:
        home = max((each for each in held if f"{path}/".startswith(f"{each}/")), key=len, default="")
        return held.get(home, "") + path.removeprefix(home)

    for paths in [sys.path, *(vars(each).get("__path__") for each in sys.modules.values())]:
        if isinstance(paths, list):
            paths[:] = map(through_held, paths)


def _landlock(libc: ctypes.CDLL, visible: Sequence[str]) -> bool:
    """Leave the libraries to read, and the present folder to write. False on a kernel without it."""
    version = libc.syscall(CREATE_RULESET, None, 0, 1)
    if version < 3:  # earlier ones cannot forbid truncating
        return False
    everything = 2 * TRUNCATE - 1
    rules = _checked(libc.syscall(CREATE_RULESET, struct.pack("Q", everything), 8, 0))
    rights = {each: READ_FILE | READ_FOLDER * os.path.isdir(each) for each in visible}  # noqa: PTH112
    rights |= {".": everything, os.devnull: READ_FILE | WRITE_FILE | TRUNCATE, "/dev/urandom": READ_FILE}
    for path, allowed in rights.items():
        held = os.open(path, os.O_PATH)
        _checked(libc.syscall(ADD_RULE, rules, 1, struct.pack("=Qi", allowed, held), 0))
        os.close(held)
    _checked(libc.syscall(RESTRICT_SELF, rules, 0))
    os.close(rules)
    return True


def _filter_calls(seccomp: ctypes.CDLL, may_write: bool) -> None:
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))

    def refuse(call: str, where: tuple[int, int, int] | None = None, error: int = errno.EPERM) -> None:
        """`where` is an argument's position, a mask and a value."""
        if (number := seccomp.seccomp_syscall_resolve_name(call.encode())) >= 0:  # else there is no such call
            condition = where and ctypes.byref(_Condition(where[0], EQUALS_UNDER_MASK, *where[1:]))
            _checked(
                seccomp.seccomp_rule_add_array(rules, REFUSE | error, number, int(bool(where)), condition)
            )

    for call in NEVER.split():
        refuse(call)
    refuse("clone", (0, CLONE_THREAD, 0))
    refuse("clone3", error=errno.ENOSYS)  # its flags cannot be seen, and threads then fall back on clone
    refuse("prctl", (0, 2**32 - 1, PR_SET_PDEATHSIG))
    if not may_write:
        for call in WRITING.split():
            refuse(call)
        for flag in os.O_WRONLY, os.O_RDWR, os.O_CREAT, os.O_TRUNC:
            refuse("open", (1, flag, flag))
            refuse("openat", (2, flag, flag))
    _checked(seccomp.seccomp_load(rules))
