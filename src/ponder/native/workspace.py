"""The memory of one call into compiled code.

Compiled code gets the address of a block of words. It starts with a few controls, and then holds a
header for each vector. NumPy owns the vectors' contents: compiled code calls back here to grow one.
So nothing leaks when it raises, and Python has the last word on how much memory is taken.
"""

import ctypes
import weakref
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np


class Control(IntEnum):
    STOP = 0  # set from another thread
    DEPTH = 1  # of recursive calls
    PLACE = 2  # the address of the text "file:line" once an error is raised
    GROW = 3  # the address of the callback
    VECTORS = 4  # how many headers are in use
    NEXT_SPARE = 5
    FIRST_SPARE = 6  # and onwards: blocks that lists and sets may use again


class Header(IntEnum):
    DATA = 0
    SIZE = 1  # in items
    ROOM = 2  # in bytes
    STRIDE = 3  # bytes an item
    LENGTHS = 4  # and onwards: the shapes of the arrays in an item


HEADER_WORDS = 16
SPARES = HEADER_WORDS - Control.FIRST_SPARE
MOST_VECTORS = 255
SMALLEST_BLOCK = 2**14
NOTHING = np.empty(0, np.uint8)
GrowCallback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class StoppedError(Exception):
    """Compiled code was told to stop, and did."""


class Workspace:
    def __init__(self, may_grow: Callable[[int, int], bool] = lambda taken, more: True) -> None:
        """`may_grow` is told the bytes that the vectors have taken, and asked for more."""
        self._may_grow = may_grow
        self._words = np.zeros((1 + MOST_VECTORS, HEADER_WORDS), np.int64)
        self._blocks: dict[int, np.ndarray[Any, Any]] = {}  # by address
        self._callback: Any = None
        self.address: int = self._words.ctypes.data

    def __enter__(self) -> "Workspace":
        return self.open()

    def open(self) -> "Workspace":
        """For several calls. The memory is freed with the last reference."""
        grow = weakref.WeakMethod(self._grow)
        self._callback = GrowCallback(lambda vector, needed: grow()(vector, needed))  # type: ignore[misc]
        self._words[0, Control.GROW] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        return self

    def __exit__(self, *details: object) -> None:
        self._callback = None
        self._blocks.clear()

    def stop(self) -> None:
        self._words[0, Control.STOP] = 1

    def place_of_error(self) -> str:
        """The user's file and line at which compiled code raised, if it was in their code."""
        address = int(self._words[0, Control.PLACE])
        return ctypes.string_at(address).decode() if address else ""

    def read(self, vector: int, dtype: Any) -> list[Any]:
        """The items of a vector that a kernel returned."""
        items: list[Any] = self.view(vector, dtype).tolist()
        return items

    def view(self, vector: int, dtype: Any) -> np.ndarray[Any, Any]:
        header = self._header(vector)
        content = self._blocks.get(header[Header.DATA], NOTHING)
        return np.asarray(content[: header[Header.SIZE] * header[Header.STRIDE]].view(dtype))

    def _header(self, vector: int) -> np.ndarray[Any, Any]:
        header: np.ndarray[Any, Any] = self._words[(vector - self.address) // (8 * HEADER_WORDS)]
        return header

    def _grow(self, vector: int, needed: int) -> bool:
        """Give a vector room for `needed` bytes. With none needed, take its memory back."""
        header = self._header(vector)
        if not needed:
            self._blocks.pop(header[Header.DATA], None)
            header[Header.DATA] = header[Header.ROOM] = 0
            return True
        # Room comes in small steps, to follow real use: pages that were never touched cost nothing.
        room = max(needed + min(needed, 2**22) + needed // 64, SMALLEST_BLOCK)
        used = int(header[Header.SIZE] * header[Header.STRIDE])
        old = self._blocks.get(header[Header.DATA], NOTHING)
        moves = room > old.size
        taken = int(self._words[1:, Header.ROOM].sum())
        if not self._may_grow(taken, room - int(header[Header.ROOM]) + moves * used):
            return False
        if moves:
            try:
                block = np.empty(max(room, 3 * used), np.uint8)
            except MemoryError:
                return False
            block[:used] = old[:used]
            self._blocks.pop(header[Header.DATA], None)
            header[Header.DATA] = block.ctypes.data
            self._blocks[block.ctypes.data] = block
        header[Header.ROOM] = room
        return True
