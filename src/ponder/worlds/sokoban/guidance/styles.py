"""Ways to rank positions. Less is better, and a feature with a higher weight outranks all below it."""

from ponder.worlds.sokoban.guidance.advisors import CONNECTOR, LINKER, PACKER, REMOVER
from ponder.worlds.sokoban.guidance.features import Features
from ponder.worlds.sokoban.guidance.game import Style

FIRST, SECOND, THIRD, FOURTH, FIFTH = 2**48, 2**36, 2**24, 2**12, 2**4

# To solve a level, by following a packing plan. The first of each list is the best all round.
CELLS = [
    Features(astray=FIRST, packed=-SECOND, regions=THIRD, cut_links=FOURTH),
    Features(packed=-FIRST, astray=SECOND, regions=THIRD, cut_links=FOURTH),
    Features(packed=-FIRST, regions=SECOND),
    Features(packed=-FIRST, regions=SECOND, noise=1),
    Features(regions=FIRST, astray=SECOND, packed=-THIRD, cut_links=FOURTH),
    Features(astray=FIRST, packed=-SECOND, regions=THIRD, hotspots=FOURTH),
    Features(packed=-FIRST, shunned=SECOND, regions=THIRD),
    Features(packed=-FIRST, shunned=SECOND, regions=THIRD, cut_links=FOURTH),
    Features(packed=-FIRST),
]
TIES = [
    Features(regions=FIRST, hotspots=SECOND, pushes=FIFTH),
    Features(regions=FIRST, hotspots=SECOND, distance=FOURTH, pushes=FIFTH),
    Features(regions=FIRST, hotspots=SECOND, distance=-FOURTH, pushes=FIFTH),
    Features(regions=FIRST, cut_links=SECOND, pushes=FIFTH),
    Features(regions=FIRST, shunned=SECOND, hotspots=THIRD, pushes=FIFTH),
]

# To make a packing plan, by taking the boxes away from their targets.
NEAT = Style(
    Features(boxes=FIRST, packed=SECOND),
    Features(regions=SECOND, cut_links=THIRD, pushes=FIFTH),
    REMOVER | PACKER,
)
FLUNG = NEAT._replace(tie=Features(regions=FIRST, distance=-FOURTH, pushes=FIFTH))
SPREAD = Style(
    Features(boxes=FIRST, packed=SECOND, regions=THIRD),
    Features(cut_links=FIRST, distance=-FOURTH, pushes=FIFTH),
    REMOVER | PACKER | CONNECTOR,
)
OPEN = Style(
    Features(regions=FIRST, packed=SECOND, cut_links=THIRD),
    Features(hotspots=SECOND, distance=FOURTH, pushes=FIFTH),
    PACKER | CONNECTOR | LINKER,
)


def shuffled(style: Style) -> Style:
    """With chance to break the last ties, where a move's length counts for little."""
    return style._replace(tie=style.tie._replace(noise=1))
