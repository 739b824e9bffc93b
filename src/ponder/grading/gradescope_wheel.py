"""Packs the Ponder that is running into a wheel, whether it was installed from one or from a checkout."""

import base64
import csv
import hashlib
import io
import re
import tomllib
import zipfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path

WHEEL = b"Wheel-Version: 1.0\nGenerator: ponder\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
PLAIN_FILE, PROGRAM = 0o100644, 0o100755


def zipped(files: Mapping[str, bytes], programs: Collection[str] = ()) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose modes these are
            entry.external_attr = (PROGRAM if name in programs else PLAIN_FILE) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def own_wheel() -> tuple[str, bytes]:
    """Its file name and its content."""
    package, installed = Path(__file__).parents[1], metadata.distribution("ponder")
    paths = {path.relative_to(package.parent): path for path in sorted(package.rglob("*")) if path.is_file()}
    files = {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }
    stem = f"ponder-{installed.version}"
    headers = ["Metadata-Version: 2.1", "Name: ponder", f"Version: {installed.version}"]
    headers += [f"Requires-Dist: {each}" for each in _own_requirements()]
    files[f"{stem}.dist-info/METADATA"] = "\n".join([*headers, ""]).encode()
    files[f"{stem}.dist-info/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = WHEEL
    record, record_name = io.StringIO(), f"{stem}.dist-info/RECORD"
    rows = [(name, _checksum(content), len(content)) for name, content in files.items()]
    csv.writer(record).writerows([*rows, (record_name, "", "")])
    return f"{stem}-py3-none-any.whl", zipped({**files, record_name: record.getvalue().encode()})


def _checksum(content: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _requirements_of(installed: metadata.Distribution) -> list[str]:
    return [each for each in installed.requires or () if "extra" not in each.partition(";")[2]]


def _own_requirements() -> list[str]:
    """A checkout's are read from its pyproject.toml, which may have changed since it was installed."""
    with suppress(OSError, KeyError, tomllib.TOMLDecodeError):
        project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))["project"]
        if project["name"] == "ponder":
            return list(project["dependencies"])
    return _requirements_of(metadata.distribution("ponder"))


def pinned_dependencies() -> str:
    """Constraints that hold whatever Ponder needs, directly or not, to the version installed here."""
    versions, waiting = dict[str, str](), _own_requirements()
    while waiting:
        with suppress(metadata.PackageNotFoundError):  # needed on another platform only
            installed = metadata.distribution(re.split(r"[^\w.-]", waiting.pop())[0])
            if installed.name not in versions:
                versions[installed.name] = installed.version.partition("+")[0]
                waiting += _requirements_of(installed)
    return "".join(f"{name}=={version}\n" for name, version in sorted(versions.items()))
