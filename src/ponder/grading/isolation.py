"""Chooses a sandbox by trying it: a process within it must fail to read each of the secrets."""

import itertools
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import psutil

from ponder.core.errors import InputError, unknown
from ponder.grading import sandboxes
from ponder.grading.channel import START_SECONDS, Channel
from ponder.grading.lodging import scratch_folder, terms_of
from ponder.grading.sandboxes import SANDBOXES, TRUST

MOST_TRIED = 200  # of the files in a secret folder
REMEDY = (
    "Install bubblewrap (apt install bubblewrap); on Ubuntu 24.04 it also needs an AppArmor profile that "
    "allows it user namespaces. Or grade as root, in a container. --trust runs the submissions with your own "
    "rights."
)


def choose_sandbox(asked: str | None, trust: bool, secrets: Sequence[Path], seed: int, megabytes: int) -> str:
    if asked not in (None, *SANDBOXES):
        raise unknown("sandbox", str(asked), SANDBOXES)
    if trust:
        return TRUST
    if sys.platform != "linux":
        raise InputError(
            "Only Linux can keep submissions apart. Grade there, as in a container. "
            "--trust runs them here, with your own rights."
        )
    paths = [str(each) for secret in secrets for each in _within(secret.resolve())]
    paths += [
        f"/proc/{each.pid}/cmdline"
        for each in psutil.process_iter(["cmdline"])
        if _tells(each.info["cmdline"], seed)
    ]
    failures = []
    for sandbox in [asked] if asked else SANDBOXES:
        try:
            _try(sandbox, paths, megabytes)
        except InputError as error:
            failures.append(f"{sandbox}: {error}")
        else:
            return sandbox
    raise InputError("\n  ".join(["The submissions cannot be kept apart here.", *failures]) + f"\n{REMEDY}")


def _within(secret: Path) -> list[Path]:
    return [secret, *itertools.islice(secret.rglob("*"), MOST_TRIED if secret.is_dir() else 0)]


def _tells(command: Sequence[str] | None, seed: int) -> bool:
    return any("--seed" in each for each in command or ()) and any(
        str(seed) in each for each in command or ()
    )


def _try(sandbox: str, paths: Sequence[str], megabytes: int) -> None:
    with scratch_folder() as home, sandboxes.own_user(sandbox) as user, tempfile.TemporaryFile() as log:
        if user is not None:
            os.chown(home, user, user)
        with closing(Channel(sandbox, terms_of(sandbox, user, megabytes), home, home, log)) as channel:
            readable = json.loads(channel.request(("try_reading", paths), START_SECONDS)[1:])
    if readable is None:
        return
    if readable.startswith("/proc/"):
        raise InputError("any user can read the seed in the list of processes. Leave --seed out")
    if any(Path(readable).is_relative_to(Path(each).resolve()) for each in sandboxes.visible()):
        raise InputError(f"{readable} lies among Python's libraries, which a submission must read. Move it")
    raise InputError(f"any user can read {readable}. Close it with: chmod -R go-rwx {readable}")
