"""Finds what is wrong with a game's picture, before a view trips over it."""

import reprlib
from numbers import Integral
from typing import Any

import numpy as np

from ponder.core.picture import Label, Picture, Piece, Target, Tiles

LONGEST_SIDE = 256
LISTS = (tuple, list)


def fault_in(picture: Any) -> str:
    """What it must give, and what it gave instead. Empty for a sound picture."""
    if not isinstance(picture, Picture):
        return f"a ponder.Picture, not {reprlib.repr(picture)}"
    widths = _widths_of(picture.tiles)
    if widths is None:
        return f'tiles that are rows of texts, such as "floor", not {reprlib.repr(picture.tiles)}'
    if max([len(widths), *widths]) > LONGEST_SIDE:
        return f"at most {LONGEST_SIDE} tiles a side, not {len(widths)} rows of {max(widths)}"
    for name, kind in ("pieces", Piece), ("labels", Label), ("targets", Target):
        if fault := _fault_in_marks(getattr(picture, name), name, kind, widths):
            return fault
    if not _is_heat(picture.heat, widths):
        return f"heat with a number from 0 to 1 for each tile, not {reprlib.repr(picture.heat)}"
    for name, count in ("row_names", len(widths)), ("column_names", max(widths, default=0)):
        if not _are_texts(names := getattr(picture, name)) or len(names) not in (0, count):
            return f"{count} texts as {name}, not {reprlib.repr(names)}"
    if not _are_texts(texts := (picture.caption, picture.legend)):
        return f"texts as caption and legend, not {reprlib.repr(texts)}"
    if not isinstance(picture.panels, LISTS):
        return f"a tuple of pictures as panels, not {reprlib.repr(picture.panels)}"
    inner = [*picture.panels, *([] if picture.truth is None else [picture.truth])]
    return next(filter(None, map(fault_in, inner)), "")


def _are_texts(texts: Any) -> bool:
    return isinstance(texts, (*LISTS, str, np.ndarray)) and all(isinstance(each, str) for each in texts)


def _widths_of(tiles: Any) -> list[int] | None:
    if isinstance(tiles, Tiles):
        codes = tiles.codes
        is_grid = (
            isinstance(codes, np.ndarray) and codes.ndim == 2 and codes.dtype.kind in "iu" and codes.size
        )
        is_sound = is_grid and _are_texts(tiles.kinds) and 0 <= codes.min() <= codes.max() < len(tiles.kinds)
        return [codes.shape[1]] * len(codes) if is_sound else None
    is_sound = isinstance(tiles, (*LISTS, np.ndarray)) and all(map(_are_texts, tiles))
    return [len(row) for row in tiles] if is_sound else None


def _fault_in_marks(marks: Any, name: str, kind: Any, widths: list[int]) -> str:
    if not isinstance(marks, LISTS):
        return f"a tuple of {name}, not {reprlib.repr(marks)}"
    for mark in marks:
        is_placed = isinstance(mark, kind) and all(isinstance(at, int | Integral) for at in mark[:2])
        if not (is_placed and _are_texts(mark[2:])):
            return f"{name} that are each a {kind.__name__} of two whole numbers and text, not {mark!r:.80}"
        if not (0 <= mark.row < len(widths) and 0 <= mark.column < widths[mark.row]):
            return f"{name} that lie on its tiles, not {mark!r:.80}"
    return ""


def _is_heat(heat: Any, widths: list[int]) -> bool:
    try:
        if len(heat) == 0:
            return True
        numbers = np.concatenate(heat)
        return [len(row) for row in heat] == widths and bool(((numbers >= 0) & (numbers <= 1 + 1e-6)).all())
    except (TypeError, ValueError):
        return False
