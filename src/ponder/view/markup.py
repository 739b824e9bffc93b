"""The parts of a page of grades. All text passes through `tag`, which keeps it text."""

import html
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources
from pathlib import Path

from ponder.view.report import POLICY
from ponder.view.report import _table as table
from ponder.view.report import _tag as tag

__all__ = ["document", "is_ours", "table", "tag"]

SIGNATURE, SIGNED_WITHIN = '<meta name="generator" content="Ponder grades 1">', 200


def document(title: str, body: Iterable[str], kind: str, permits: Sequence[str] = ()) -> bytes:
    lines = [
        f'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n{SIGNATURE}',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{html.escape("; ".join([POLICY, *permits]))}">',
        tag("title", title),
        f'<style>\n{_style()}</style>\n</head>\n<body class="{kind}">',
        tag("h1", title),
        *body,
        "</body>\n</html>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


@cache
def _style() -> str:
    folder = resources.files("ponder.view")
    return "".join(folder.joinpath(name).read_text("utf-8") for name in ("report.css", "grades.css"))


def is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(SIGNED_WITHIN)
