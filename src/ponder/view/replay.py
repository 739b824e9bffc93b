"""Episodes as one page that works offline: the viewer, with their frames inside."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ponder.core.thought import Thought
from ponder.view import page


class Track(NamedTuple):
    """One agent's way through one game."""

    label: str
    steps: Iterable[tuple[str | None, Any, Thought]]
    """For each position: the action that was taken there (None at the end), the percept and the thought."""
    summary: str = ""


class Scene(NamedTuple):
    """Tracks that are shown side by side, on one timeline."""

    title: str
    tracks: Sequence[Track]


@dataclass(frozen=True)
class Replay:
    title: str
    scenes: Sequence[Scene]
    """The reader chooses among them. An address that ends in `#3` opens the third."""

    def html(self) -> str:
        return page.offline(self.title, {"title": self.title, "scenes": [*map(_packed, self.scenes)]})

    def _repr_html_(self) -> str:
        """The frame may run its own script, and can reach nothing of the notebook's."""
        style = "width: 100%; height: 600px; border: 1px solid #8884; border-radius: 10px"
        return (
            f'<iframe sandbox="allow-scripts" style="{style}" title="{html.escape(self.title)}" '
            f'srcdoc="{html.escape(self.html())}"></iframe>'
        )


def _packed(scene: Scene) -> dict[str, Any]:
    from ponder.view.frames import Reel

    tracks = []
    for label, steps, summary in scene.tracks:
        reel, frames = Reel(), list[Any]()
        for action, _, thought in steps:
            if reel.is_full():
                summary = f"{summary} (only the first {len(frames):,} steps fit in a page)"
                break
            frames.append(reel.frame(action, thought))
        tracks.append({"label": label, "summary": summary, "frames": frames})
    return {"title": scene.title, "tracks": tracks}
