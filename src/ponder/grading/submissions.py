"""Finds each student's submission in what a course system exports."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ponder.core.errors import InputError
from ponder.core.files import is_clutter
from ponder.core.folders import naming
from ponder.grading import agent_choice
from ponder.grading.contents import Files, has_suffix, opened_zip, parts_of
from ponder.grading.submission import Submission, as_handed_in

__all__ = ["Submission", "find_submissions"]

METADATA = re.compile(r"submission_metadata\.yml|index\.html|.+_attempt_[\d-]+\.txt")
MOST_WRAPPERS = 3


def find_submissions(path: Path, notes: list[str], leave_out: Sequence[Path] = ()) -> list[Submission]:
    """Those of a class, by name, or else the one that `path` is. `notes` gets what was passed over."""
    with naming(path):
        path.stat()
        whole = Submission.at(path, tuple(each.resolve() for each in leave_out))
        if not whole.is_folder and not (path.is_file() and path.suffix.lower() in (".py", ".zip")):
            raise InputError(f"{path} is not a folder, a zip or a .py file.")
        if has_suffix(path.name, ".py") and not whole.is_folder:
            return [whole]
        passed_over: list[str] = []
        try:
            found = _split(whole, passed_over)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    if not found:
        why = " ".join(["Each is a .py file, a folder or a zip.", *passed_over[:3]])
        raise InputError(f"{path} has no submissions. {why}")
    if found != [whole]:
        notes += passed_over
    else:
        notes.append(f"{path} holds no more than one agent, so it is graded as one submission.")
    return sorted(found, key=lambda each: each.name)


def _split(whole: Submission, notes: list[str]) -> list[Submission]:
    top = level = _level(whole, (), notes)
    if _is_one_students(top):
        return [whole]
    for _ in range(MOST_WRAPPERS):
        if len(level) != 1 or not level[0].is_folder:
            break
        inner_notes: list[str] = []
        level = _level(whole, level[0].entries[0], inner_notes)
        if _is_one_students(level):
            break
        if _has_several_students(level, whole):
            notes += inner_notes
            return _without_starters(level, notes)
    if whole.is_folder or _has_several_students(top, whole):
        return _without_starters(top, notes)
    return [whole]


def _files_of(submission: Submission) -> Files:
    try:
        return submission.read().files
    except InputError:
        return {}


def _attempts(level: Sequence[Submission]) -> Iterator[Submission]:
    """Those that hold an agent, or are zips."""
    return (
        each for each in level if has_suffix(each.name, ".zip") or agent_choice.candidates(_files_of(each))
    )


def _has_several_students(level: Sequence[Submission], whole: Submission) -> bool:
    """Within a folder, loose files are one student's. They are a class's if a course system named them."""
    attempts = (
        each
        for each in _attempts(level)
        if not (whole.is_folder and has_suffix(each.name, ".py")) or as_handed_in(each.name)[0]
    )
    return bool(next(attempts, None) and next(attempts, None))


def _is_one_students(level: Sequence[Submission]) -> bool:
    """Whether there is just one agent, in src, alone, or beside a course's files or its imports."""
    attempts = _attempts(level)
    if not (only := next(attempts, None)) or next(attempts, None):
        return False
    if only.is_folder or not has_suffix(only.name, ".py"):
        return only.name.lower() == "src"
    if len(level) == 1:
        return only.name.lower() in agent_choice.COURSE_NAMES  # a name that tells no student from another
    imported = {name for source in _files_of(only).values() for name in agent_choice.imports_of(source)}
    beside = {each.name.removesuffix(".py") for each in level if each is not only}
    has_starters = any(each.name.lower() in agent_choice.STARTER_NAMES for each in level if each is not only)
    return has_starters or bool(imported & beside)


def _without_starters(level: Sequence[Submission], notes: list[str]) -> list[Submission]:
    def is_starter(each: Submission) -> bool:
        may_be = each.name.lower() in agent_choice.STARTER_NAMES | agent_choice.COURSE_NAMES
        return may_be and agent_choice.is_starter(each.name, b"".join(_files_of(each).values()))

    starters = [each for each in level if is_starter(each)]
    notes += [f"Left out {each.name}, which is one of the course's own files." for each in starters]
    return [each for each in level if each not in starters]


class _Entry(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool = False


def _entries(whole: Submission, inside: tuple[str, ...]) -> set[_Entry]:
    if whole.is_folder:
        paths = (each for each in whole.path.joinpath(*inside).iterdir() if each not in whole.leave_out)
        return {
            _Entry(each.name, False, True) if each.is_symlink() else _Entry(each.name, each.is_dir())
            for each in paths
        }
    with opened_zip(whole.path, "It") as archive:
        members = [(parts_of(each), each.filename.endswith(("/", "\\"))) for each in archive.infolist()]
    depth = len(inside)
    return {
        _Entry(parts[depth], is_folder or len(parts) > depth + 1)
        for parts, is_folder in members
        if len(parts) > depth and parts[:depth] == inside and parts[0] != "/"
    }


def _level(whole: Submission, inside: tuple[str, ...], notes: list[str]) -> list[Submission]:
    """The submissions, if this folder is a class's."""
    found: dict[str, Submission] = {}
    by_student = defaultdict[str, list[Submission]](list)
    for name, is_folder, is_link in sorted(_entries(whole, inside)):
        if is_clutter(name) or METADATA.fullmatch(name):
            continue
        each = replace(whole, name=name, entries=((*inside, name),), is_folder=is_folder)
        if is_link:
            notes.append(f"Left out {name}, since links are not followed.")
        elif not is_folder and (student := as_handed_in(name)[0]):
            by_student[student].append(each)
        elif is_folder or name.lower().endswith((".py", ".zip")):
            found[name] = each
        else:
            notes.append(f"Left out {name}, which is not a .py file, a folder or a zip.")
    return [*found.values(), *(each for files in by_student.values() for each in _joined(files))]


def _joined(files: Sequence[Submission]) -> list[Submission]:
    """Of one student's loose files: each agent, with those that are none."""
    if len(files) == 1:
        return list(files)
    code = [each for each in files if has_suffix(each.name, ".py")]
    agents = list(_attempts(files)) or [(code or files)[0]]
    # Of two versions of a file, the later.
    others = {as_handed_in(each.name)[1]: each.entries[0] for each in files if each not in agents}
    return [replace(each, entries=(*each.entries, *others.values())) for each in agents]
