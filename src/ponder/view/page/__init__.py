"""The viewer's page: plain JavaScript modules, served as they are or joined into one file."""

import base64
import gzip
import hashlib
import html
import json
import re
from functools import cache
from importlib import resources
from typing import Any

IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
OFFLINE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="Ponder replay 1">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<noscript>This replay needs JavaScript.</noscript>
<script type="application/gzip" id="replay">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def offline(title: str, replay: dict[str, Any]) -> str:
    """The replay lies in the page as Base64, so no text in it can end its element."""
    packed = gzip.compress(json.dumps(replay, separators=(",", ":"), allow_nan=False).encode(), 6, mtime=0)
    script = _joined("offline.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return OFFLINE.format(
        policy=f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        title=html.escape(title.encode(errors="replace").decode()),
        style=read("viewer.css"),
        data=base64.b64encode(packed).decode(),
        script=script,
    )


def read(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")


@cache
def _joined(main: str) -> str:
    """A module after those that it imports. They then share one scope, so their own names must differ."""
    parts: dict[str, str] = {}

    def add(name: str) -> None:
        for imported in IMPORT.findall(source := read(name)):
            add(imported)
        parts.setdefault(name, IMPORT.sub("", source))

    add(main)
    return "\n".join(parts.values())
