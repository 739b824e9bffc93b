"""One shape for all the states of a game, where None comes and goes, or strings change their lengths."""

from collections.abc import Iterable, Iterator
from functools import reduce

from ponder.native.shapes import LEAST_ROOM, Constant, Maybe, Record, Shape, Text, Tuple, Unusable

NONE = Constant(None)


def _parts(shape: Shape) -> tuple[Shape, ...]:
    if isinstance(shape, Record):
        return tuple(field for _, field in shape.fields)
    return shape.items if isinstance(shape, Tuple) else (shape.item,) if isinstance(shape, Maybe) else ()


def _with_parts(shape: Shape, parts: Iterable[Shape]) -> Shape:
    if isinstance(shape, Record):
        return Record(shape.cls, tuple(zip(dict(shape.fields), parts, strict=True)))
    if isinstance(shape, Tuple):
        return Tuple(tuple(parts), shape.named)
    return Maybe(*parts) if isinstance(shape, Maybe) else shape


def _within(shape: Shape) -> Iterator[Shape]:
    yield shape
    for part in _parts(shape):
        yield from _within(part)


def _is_none(shape: Shape) -> bool:
    return isinstance(shape, Constant) and shape.value is None


def _have_one_form(first: Shape, second: Shape) -> bool:
    """Whether they can differ only inside their parts."""
    return _with_parts(first, [NONE] * len(_parts(first))) == _with_parts(
        second, [NONE] * len(_parts(second))
    )


def is_open(shape: Shape) -> bool:
    """Whether a state of this shape says too little of the others."""
    return any(isinstance(each, Text) or _is_none(each) for each in _within(shape))


def text_room(shape: Shape) -> int:
    """The bytes that a kernel's tables keep for each string: enough for the longest."""
    return max([LEAST_ROOM, *(each.room for each in _within(shape) if isinstance(each, Text))])


def fits(own: Shape, shape: Shape) -> bool:
    """Whether a value can be packed in a shape other than its own."""
    if isinstance(shape, Maybe):
        return _is_none(own) or fits(own.item if isinstance(own, Maybe) else own, shape.item)
    if isinstance(own, Text) and isinstance(shape, Text):
        return own.room <= shape.room
    return _have_one_form(own, shape) and all(map(fits, _parts(own), _parts(shape)))


def widened(shape: Shape, others: Iterable[Shape]) -> Shape:
    """With room for the Nones and strings of the others. Any other difference is left to the compiler."""
    wide = reduce(_widened, dict.fromkeys(each for each in others if not _is_none(each)), shape)
    return _evened(wide)


def _widened(shape: Shape, other: Shape) -> Shape:
    if shape == other or isinstance(other, Unusable):
        return shape
    if any(_is_none(each) or isinstance(each, Maybe) for each in (shape, other)):
        present = (each.item if isinstance(each, Maybe) else each for each in (shape, other))
        return Maybe(reduce(_widened, [each for each in present if not _is_none(each)]))
    if isinstance(shape, Text) and isinstance(other, Text):
        return Text(max(shape.room, other.room))
    if _have_one_form(shape, other):
        return _with_parts(shape, map(_widened, _parts(shape), _parts(other)))
    return shape


def _evened(shape: Shape) -> Shape:
    """The cells of a board get one shape, though some were never seen empty, or never seen filled."""
    items = [*map(_evened, _parts(shape))]
    if isinstance(shape, Tuple) and not shape.named:
        unsure = sum(
            any(isinstance(each, Maybe) or _is_none(each) for each in _within(item)) for item in items
        )
        common = reduce(_widened, items, items[0]) if unsure > 1 else None
        if common and all(fits(item, common) or _is_none(item) for item in items):
            items = [_evened(common)] * len(items)
    return _with_parts(shape, items)
