"""Tells which of a submission's files is the agent, by their text, so a syntax error hides nothing."""

import re
from pathlib import PurePosixPath

from ponder.core.errors import InputError
from ponder.grading.contents import Files

COURSE_NAMES = {"myai.py", "agent.py"}
STARTER_NAMES = {
    *("main.py", "manualai.py", "randomai.py", "world.py"),
    *("utils.py", "scenarios.py", "wampa_world.py", "visualize_world.py"),
}
AGENT = re.compile(rb"(?:^|[\r\n\xbf])[ \t]*(?:class[ \t]+MyAI|def[ \t]+(?:act|choose_next_action))\b")
IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+\.?(\w+)", re.MULTILINE)
MOST_NAMED = 5


def defines_agent(source: bytes) -> bool:
    return bool(AGENT.search(source))


def is_starter(name: str, source: bytes) -> bool:
    """Whether a course handed this file out. UC Irvine's Agent.py is only a base class."""
    is_base_class = name.lower() == "agent.py" and b"getAction" in source
    return (is_base_class or name.lower() in STARTER_NAMES) and not defines_agent(source)


def imports_of(source: bytes) -> set[str]:
    return {name.decode() for name in IMPORT.findall(source)}


def candidates(files: Files) -> list[PurePosixPath]:
    """The files that look most like an agent, by name or by content."""
    own = _own_code(files)
    named = [each for each in own if each.name.lower() in COURSE_NAMES]
    defining = [each for each in own if defines_agent(files[each])]
    return (
        [each for each in named if each in defining]
        or [each for each in named if each.name.lower() == "myai.py"]
        or [each for each in defining if not each.name.lower().startswith("test")]
        or defining
        or named
    )


def choose(files: Files) -> PurePosixPath | None:
    own = _own_code(files)
    if not (found := candidates(files) or own * (len(own) == 1)):
        return None
    # What another candidate imports is its base class.
    imported = {name for each in found for name in imports_of(files[each]) - {each.stem}}
    found = [each for each in found if each.stem not in imported] or found
    nearest = min(map(_depth, found))
    found = [each for each in found if _depth(each) == nearest]
    if len({files[each] for each in found}) > 1:
        names = ", ".join(map(str, found[:MOST_NAMED])) + ", ..." * (len(found) > MOST_NAMED)
        raise InputError(f"Several files could be the agent: {names}. Hand in only one of them.")
    return found[0]


def _own_code(files: Files) -> list[PurePosixPath]:
    return sorted(each for each in files if each.suffix == ".py" and not is_starter(each.name, files[each]))


def _depth(place: PurePosixPath) -> tuple[int, bool]:
    return len(place.parts), place.parent.name.lower() != "src"
