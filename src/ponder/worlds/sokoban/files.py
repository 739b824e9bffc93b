"""Reading Sokoban collections. The content decides the format, never the file's suffix."""

import re
from pathlib import Path

from ponder.core.errors import InputError
from ponder.core.files import decode, read_bytes, tidy
from ponder.worlds.sokoban.collection import parse_collection
from ponder.worlds.sokoban.entry import Entry, Source

__all__ = ["Entry", "parse_levels", "read_levels"]

_XML = re.compile(r"[\ufeff\xef\xbb\xbf\xfe\xff\s]*<(?:\?xml|!--|!DOCTYPE|SokobanLevels|LevelCollection)")


def read_levels(path: Path) -> list[Entry]:
    """Every level of a file, in order. See `parse_levels`."""
    return parse_levels(read_bytes(path), str(path))


def parse_levels(data: bytes | str, source: str) -> list[Entry]:
    """Every level in `data`, which messages call `source`.

    A bad level is an entry with a message. `InputError` is for data that holds no board or cannot be read.
    """
    if _is_xml(data):
        from ponder.worlds.sokoban.slc import parse_slc  # Text files need not wait for the XML modules.

        entries = parse_slc(data.lstrip(), Source(source, len(data)))
    else:
        text = decode(data, source) if isinstance(data, bytes) else tidy(data)
        entries = parse_collection(text, Source(source, len(text)))
    if not entries:
        raise InputError(f"{source}: no Sokoban board found. A board is drawn with # @ + $ * . and spaces.")
    return entries


def _is_xml(data: bytes | str) -> bool:
    # XML names its own encoding, so it is recognised undecoded. Dropping zero bytes covers UTF-16.
    head = data[:1024]
    return bool(_XML.match(head if isinstance(head, str) else head.replace(b"\0", b"").decode("latin-1")))
