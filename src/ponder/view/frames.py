"""Pictures as the page reads them. Each is sent as its difference from the one before it."""

import base64
from typing import Any

import numpy as np

from ponder.core.errors import GameError
from ponder.core.picture import Picture, Tiles
from ponder.core.thought import Thought
from ponder.view.mind import mind_of

HEAT_LEVELS, MOST_KINDS, MOST_PANELS = 15, 256, 32
LONGEST_SIDE, LONGEST_CAPTION = 1024, 20_000
MOST_BYTES = 400 * 2**20
"""What one track may take in the browser, once it is unpacked."""
BYTES_A_FRAME, BYTES_A_PIECE = 2000, 8
Data = dict[str, Any]


class Reel:
    """Packs the frames of one track, in the order in which the page will unpack them."""

    def __init__(self) -> None:
        self._slots: dict[str, _Slot] = {}
        self._frames = 0

    def frame(self, action: str | None, thought: Thought) -> Data:
        self._frames += 1
        picture = self._picture("", thought.picture or Picture(()))
        return {"action": action, "picture": picture, **mind_of(action, thought)}

    def is_full(self) -> bool:
        return self._frames * BYTES_A_FRAME + sum(each.bytes for each in self._slots.values()) > MOST_BYTES

    def _picture(self, place: str, picture: Picture) -> Data:
        data = self._slots.setdefault(place, _Slot()).pack(picture)
        if picture.truth and not place:
            data["truth"] = self._picture("truth", picture.truth)
        if picture.panels and not place:
            panels = enumerate(picture.panels[:MOST_PANELS])
            data["panels"] = [self._picture(str(number), each) for number, each in panels]
        return data


class _Slot:
    """One place on the page, and what was last drawn there."""

    def __init__(self) -> None:
        self.bytes, self._kinds = 0, {"": 0}
        self._grids: dict[str, Any] = {}
        self._pieces: dict[Any, None] = {}
        self._tiles: Any = None

    def pack(self, picture: Picture) -> Data:
        data: Data = {"caption": str(picture.caption)[:LONGEST_CAPTION]}
        if not len(picture.tiles):
            return data
        known = len(self._kinds)
        codes = self._grids["tiles"] if picture.tiles is self._tiles else self._codes(picture.tiles)
        self._tiles = picture.tiles if isinstance(picture.tiles, tuple | Tiles) else None
        data |= {"size": codes.shape, "tiles": self._grid("tiles", codes), "kinds": [*self._kinds][known:]}
        if len(picture.heat):
            data["heat"] = self._grid("heat", _levels(picture.heat, codes.shape))
        pieces = dict.fromkeys(picture.pieces)
        data["less"] = [at for at, piece in enumerate(self._pieces) if piece not in pieces]
        more = [piece for piece in pieces if piece not in self._pieces]
        self._pieces = dict.fromkeys([*(piece for piece in self._pieces if piece in pieces), *more])
        self.bytes += BYTES_A_PIECE * len(pieces)
        data["more"] = [_placed(*piece) for piece in more]
        data["labels"] = [_placed(*label) for label in picture.labels]
        data["targets"] = [_placed(*target) for target in picture.targets]
        data["rowNames"] = [*map(str, picture.row_names)]
        data["columnNames"] = [*map(str, picture.column_names)]
        return {key: value for key, value in data.items() if value != []}

    def _codes(self, tiles: Any) -> Any:
        if isinstance(tiles, Tiles):
            return np.array([*map(self._code, tiles.kinds)], np.uint8)[tiles.codes]
        width = max(map(len, tiles))
        if max(len(tiles), width) > LONGEST_SIDE:
            raise GameError(
                f"A picture may have {LONGEST_SIDE:,} tiles a side, not {len(tiles):,}x{width:,}."
            )
        codes = np.zeros((len(tiles), width), np.uint8)
        for row, kinds in zip(codes, tiles, strict=True):
            row[: len(kinds)] = [*map(self._code, kinds)]
        return codes

    def _code(self, kind: Any) -> int:
        if (code := self._kinds.setdefault(str(kind), len(self._kinds))) >= MOST_KINDS:
            raise GameError(
                f"A picture may have {MOST_KINDS} kinds of tile. Give the rest as labels or pieces."
            )
        return code

    def _grid(self, name: str, cells: Any) -> Data:
        """All the cells, or else for each that changed: how far it is from the last such, and its value."""
        last, self._grids[name] = self._grids.get(name), cells
        changed = np.flatnonzero(last != cells) if last is not None and last.shape == cells.shape else None
        self.bytes += cells.size * (changed is None or len(changed) > 0)
        if changed is None or len(changed) > cells.size // 4:
            return {"cells": base64.b64encode(cells.tobytes()).decode()}
        return {"gaps": np.diff(changed, prepend=0).tolist(), "values": cells.ravel()[changed].tolist()}


def _levels(heat: Any, shape: tuple[int, ...]) -> Any:
    if np.shape(heat) != shape:
        raise GameError(f"A picture's heat must have a number for each of its {shape[0]}x{shape[1]} tiles.")
    return np.ceil(np.nan_to_num(np.asarray(heat, np.float32)).clip(0, 1) * HEAT_LEVELS).astype(np.uint8)


def _placed(row: int, column: int, *texts: Any) -> list[Any]:
    return [int(row), int(column), *map(str, texts)]
