"""The advisors. Each names at most one move: the best of those that suit it, which is not dead."""

from ponder.worlds.sokoban.guidance.features import Features

ADVISORS = 8
REMOVER, PACKER, CONNECTOR, LINKER, COOLER, FETCHER, OPENER, EXPLORER = (
    1 << each for each in range(ADVISORS)
)
EVERY_ADVISOR = 2**ADVISORS - 1
NEAR = 3  # steps from the worst hotspot, within which the opener clears boxes


def suited_by(before: Features, after: Features, packing_weight: int, clears: bool, may_open: bool) -> int:
    """A bit for each advisor that would consider a move.

    `clears`: it takes a box from near the worst hotspot. `may_open`: the box fences off another region.
    """
    packs = (after.packed - before.packed) * packing_weight
    if packs > 0:
        return 0
    keeps_open = after.regions <= before.regions
    return (
        REMOVER * (after.boxes < before.boxes)
        | PACKER * (packs < 0)
        | CONNECTOR * (after.regions < before.regions)
        | LINKER * (after.cut_links < before.cut_links)
        | COOLER * ((after.hotspots < before.hotspots) & keeps_open)
        | FETCHER * ((after.astray < before.astray) & keeps_open)
        | OPENER * (clears & keeps_open)
        | EXPLORER * (may_open & (after.regions >= before.regions))
    )
