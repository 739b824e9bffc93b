"""Ways to rank positions. Less is better, and a feature with a higher weight outranks all below it."""

from ponder.worlds.sokoban.guidance.advisors import (
    CONNECTOR,
    EVERY_ADVISOR,
    EXPLORER,
    LINKER,
    PACKER,
    REMOVER,
)
from ponder.worlds.sokoban.guidance.features import Features
from ponder.worlds.sokoban.guidance.game import Style

FIRST, SECOND, THIRD, FOURTH = 2**48, 2**36, 2**24, 2**12

# To solve a level, by following a packing plan.
TIDY = Style(
    Features(astray=FIRST, packed=-SECOND, regions=THIRD, cut_links=FOURTH),
    Features(hotspots=SECOND, pushes=1),
    EVERY_ADVISOR & ~EXPLORER,
    keeps_to_corrals=True,
)
HOMING = TIDY._replace(tie=Features(hotspots=SECOND, distance=FOURTH, pushes=1))
EAGER = Style(
    Features(packed=-FIRST, astray=SECOND, regions=THIRD, cut_links=FOURTH),
    Features(hotspots=SECOND, distance=FOURTH, pushes=1),
    EVERY_ADVISOR,
)
AIRY = HOMING._replace(cell=Features(regions=FIRST, packed=-SECOND, cut_links=THIRD))

# To make a packing plan, by taking the boxes away from their targets.
NEAT = Style(
    Features(boxes=FIRST, packed=SECOND),
    Features(regions=SECOND, cut_links=THIRD, pushes=1),
    REMOVER | PACKER,
)
FLUNG = NEAT._replace(tie=Features(regions=FIRST, distance=-FOURTH, pushes=1))
SPREAD = Style(
    Features(boxes=FIRST, packed=SECOND, regions=THIRD),
    Features(cut_links=FIRST, distance=-FOURTH, pushes=1),
    REMOVER | PACKER | CONNECTOR,
)
OPEN = Style(
    Features(regions=FIRST, packed=SECOND, cut_links=THIRD),
    Features(hotspots=SECOND, distance=FOURTH, pushes=1),
    PACKER | CONNECTOR | LINKER,
)


def shuffled(style: Style) -> Style:
    """With chance, and not the length of a move, to break the last ties."""
    return style._replace(tie=style.tie._replace(noise=2**4, pushes=0))
