"""One student's work, wherever it lies: in a file, a folder, a zip, or the zip of a whole class."""

import errno
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ponder.core.errors import InputError
from ponder.grading import agent_choice
from ponder.grading.contents import Contents, has_suffix, opened_zip

MOST_NESTED_ZIPS = 3
BAD_NAMES = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ)
CANVAS = re.compile(r"(?P<student>.+?_(?:LATE_)?\d{3,})_\d{3,}_(?P<stem>.+?)(?:-\d+)?(?P<suffix>\.\w+)")
BLACKBOARD = re.compile(r"(?P<student>.+_attempt_\d{4}(?:-\d\d){5})_(?P<stem>.+?)(?P<suffix>\.\w+)")


def as_handed_in(name: str) -> tuple[str, str]:
    """Whose file it is, if a course system put that in its name, and the name that the student gave it."""
    found = BLACKBOARD.fullmatch(name) or CANVAS.fullmatch(name)
    return (found["student"], found["stem"].lstrip(".") + found["suffix"]) if found else ("", name)


@dataclass(frozen=True)
class Submission:
    name: str
    path: Path
    """Of the submission itself, or of the folder or zip that holds `entries`."""
    entries: tuple[tuple[str, ...], ...] = ()
    """The parts of the way to each of its files or folders. A course system may export several."""
    is_folder: bool = False
    leave_out: tuple[Path, ...] = ()

    @classmethod
    def at(cls, path: Path, leave_out: tuple[Path, ...] = ()) -> "Submission":
        """All that is in this file or folder, as one student's."""
        real = path.resolve()
        return cls(
            path.name if path.name not in ("", "..") else real.name, real, (), real.is_dir(), leave_out
        )

    def digest(self) -> str:
        digest = hashlib.sha256()
        try:
            for place, data in sorted(self.read().files.items()):
                digest.update(f"{str(place)!a} {len(data)}\n".encode() + data)
        except InputError as error:
            digest.update(ascii(str(error)).encode())
        return digest.hexdigest()

    def unpack(self, into: Path) -> Path:
        """Writes it into an empty folder, and gives its agent's file. An error is worded for the student."""
        contents = self.read()
        if not (agent := agent_choice.choose(contents.files)):
            raise _no_agent(contents)
        for place, data in contents.files.items():
            try:
                (into / place).parent.mkdir(parents=True, exist_ok=True)
                with (into / place).open("xb") as file:
                    file.write(data)
            except OSError as error:
                if error.errno not in BAD_NAMES:  # a full disk is not the student's doing
                    raise
                raise InputError(f"{str(place)[:200]} could not be unpacked: {error.strerror}.") from None
        return into / agent

    def read(self) -> Contents:
        """A zip in it is opened unless there is an agent beside it, whose data it may be."""
        contents = self._read_as_it_lies()
        for nesting in range(MOST_NESTED_ZIPS + 1):
            zips = [place for place in contents.files if has_suffix(place, ".zip")]
            if not zips or agent_choice.candidates(contents.files):
                break
            if nesting == MOST_NESTED_ZIPS:
                raise InputError(f"The submission has zips within zips, more than {MOST_NESTED_ZIPS} deep.")
            for place in zips:
                contents.expand(place)
        return contents

    def _read_as_it_lies(self) -> Contents:
        # A lone file is one that the person who runs Ponder has named.
        contents = Contents(trusts_hard_links=not (self.entries or self.is_folder))
        for entry in self.entries or [()]:
            name = as_handed_in(entry[-1] if entry else self.name)[1]
            place = PurePosixPath() if self.is_folder else PurePosixPath(name)
            if entry and not self.path.is_dir():
                with opened_zip(self.path, self.name) as archive:
                    contents.add_from_zip(archive, entry, place)
            else:
                contents.add_from_disk(self.path.joinpath(*entry), place, self.leave_out)
        return contents


def _no_agent(contents: Contents) -> InputError:
    def listed(places: list[PurePosixPath]) -> str:
        most = agent_choice.MOST_NAMED
        return ", ".join(map(str, places[:most])) + ", ..." * (len(places) > most)

    found = f"among {listed(sorted(contents.files))}" if contents.files else "as there are no files"
    links = f" Links are not followed: {listed(contents.links)}." if contents.links else ""
    return InputError(
        f"No agent was found, {found}.{links} "
        "Hand in MyAI.py, agent.py, or a .py file with a class that has act(percept), alone or in a zip."
    )
