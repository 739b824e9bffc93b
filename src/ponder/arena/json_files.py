"""Ponder's own records as JSON, with a format's number and a checksum, so that no damage passes for data."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ponder.core import folders
from ponder.core.errors import InputError


def encode(version: int, fields: Mapping[str, Any], indent: int | None = 1) -> bytes:
    return json.dumps({"format": version, **fields, "sha256": _checksum(fields)}, indent=indent).encode()


def read(version: int, path: Path, advice: str = "Choose another folder.") -> dict[str, Any] | None:
    """None if there is no such file."""
    with folders.naming(path):
        if not path.exists():
            return None
        content = path.read_bytes() if path.is_file() else b""
    try:
        fields: dict[str, Any] = json.loads(content)
        stored_version = int(fields.pop("format"))
        is_whole = fields.pop("sha256", None) == _checksum(fields)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        stored_version, is_whole = version, False
    if stored_version != version:
        raise InputError(f"{path} has format {stored_version}, and this Ponder reads {version}. Upgrade it.")
    if not is_whole:
        raise InputError(f"{path} is damaged, was edited, or is not Ponder's. {advice}")
    return fields


def _checksum(fields: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields).encode()).hexdigest()
