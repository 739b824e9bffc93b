"""The parts of a report or a page of grades. All text passes through `tag`, which keeps it text."""

import html
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources
from pathlib import Path

from ponder.view.text import printable

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
SIGNATURE, SIGNED_WITHIN = '<meta name="generator" content="Ponder grades 1">', 200


def escape(text: str) -> str:
    return html.escape(text if text.isprintable() else printable(text))


def tag(name: str, text: str, kind: str = "") -> str:
    opening = f'{name} class="{kind}"' if kind else name
    return f"<{opening}>{escape(text)}</{name}>"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[tag("th", each) for each in headings], *([tag("td", each) for each in row] for row in rows)]
    body = "\n".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    return f'<div class="wide"><table>\n{body}\n</table></div>'


def document(title: str, body: Iterable[str], kind: str = "", permits: Sequence[str] = ()) -> bytes:
    """A page of grades has a `kind`, which gives it its own style, and a signature for `is_ours`."""
    policy = "; ".join([POLICY, *permits]).replace('"', "&quot;")
    style = _style("report.css") + (_style("grades.css") if kind else "")
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        *([SIGNATURE] if kind else []),
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        tag("title", title),
        f"<style>\n{style}</style>\n</head>",
        f'<body class="{kind}">' if kind else "<body>",
        tag("h1", title),
        *body,
        "</body>\n</html>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


@cache
def _style(name: str) -> str:
    return resources.files("ponder.view").joinpath(name).read_text("utf-8")


def is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(SIGNED_WITHIN)
