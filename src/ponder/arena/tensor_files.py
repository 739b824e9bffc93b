"""Arrays and their description in one safetensors file, which cannot hold code. A checksum covers both."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ponder.agents.learning import Array
from ponder.core.errors import InputError

FORMAT = 1


class Contents(NamedTuple):
    arrays: Mapping[str, Array]
    fields: Mapping[str, Any]
    """Each is stored as JSON."""

    def checksum(self) -> str:
        digest = hashlib.sha256(json.dumps(self.fields, sort_keys=True).encode())
        for name, array in sorted(self.arrays.items()):
            digest.update(json.dumps([name, array.dtype.name, array.shape]).encode())
            digest.update(array.tobytes())
        return digest.hexdigest()


def encode(purpose: str, contents: Contents) -> bytes:
    from safetensors.numpy import save

    metadata = {name: json.dumps(each) for name, each in contents.fields.items()}
    metadata |= {"ponder": purpose, "format": str(FORMAT), "sha256": contents.checksum()}
    return save({name: np.asarray(each, order="C") for name, each in contents.arrays.items()}, metadata)


def read(purpose: str, path: Path) -> Contents:
    from safetensors import SafetensorError, safe_open

    if not path.is_file():
        raise InputError(f"{path}: {'not a file' if path.exists() else 'No such file'}.")
    try:
        with safe_open(path, "numpy") as file:
            metadata = dict(file.metadata() or {})
            _require_ours(purpose, path, metadata.pop("ponder", None), metadata.pop("format", None))
            checksum, names = metadata.pop("sha256", None), file.keys()
            fields = {name: json.loads(text) for name, text in metadata.items()}
            contents = Contents({name: file.get_tensor(name) for name in names}, fields)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    except (SafetensorError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not a safetensors file ({error}).") from None
    if contents.checksum() != checksum:
        raise InputError(f"{path} is damaged: its content does not match its checksum.")
    return contents


def _require_ours(purpose: str, path: Path, stored_purpose: str | None, version: str | None) -> None:
    if stored_purpose != purpose:
        what = f"a {stored_purpose}" if stored_purpose in ("policy", "checkpoint") else "something else"
        raise InputError(f"{path} holds {what}, not a {purpose} from `ponder train`.")
    if version != str(FORMAT):
        raise InputError(f"{path} has format {version}, which this Ponder does not know. Upgrade Ponder.")
