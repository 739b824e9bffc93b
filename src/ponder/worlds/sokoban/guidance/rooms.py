"""Rooms, which are unions of 2x3 blocks of floor, and the links between them that a box can cut."""

from collections import deque

import numpy as np

from ponder.worlds.sokoban.floor import Floor, Table

MOST_LINKS, LONGEST_LINK = 63, 30
BLOCKS = [[(row, column) for row in range(rows) for column in range(6 // rows)] for rows in (2, 3)]


def links_of(floor: Floor) -> Table:
    """By square, a bit for each link through it: a shortest way between two rooms, doorsteps included."""
    room, beside, links = _rooms(floor), floor.beside.tolist(), dict[tuple[int, ...], list[int]]()
    for door in (each for each in room if any(room.get(other) != room[each] for other in beside[each])):
        ways = {door: [door]}
        waiting = deque([door])
        while waiting:
            way = ways[waiting.popleft()]
            for there in beside[way[-1]]:
                if there in ways or there == floor.wall or room.get(there) == room[door]:
                    continue
                ways[there] = [*way, there]
                if there not in room and len(way) < LONGEST_LINK:
                    waiting.append(there)
                elif room.get(there, -1) > room[door]:
                    links[door, there] = ways[there]
    masks = np.zeros(floor.wall + 1, np.int64)
    for number, way in enumerate(sorted(links.values(), key=len)[:MOST_LINKS]):
        masks[way] |= 1 << number
    return masks


def _rooms(floor: Floor) -> dict[int, int]:
    """By square. Blocks that share more than one square are one room."""
    number = {square: at for at, square in enumerate(floor.squares)}
    leader: dict[int, int] = {}
    rooms, owner_of_edge = dict[int, int](), dict[tuple[int, int], int]()

    def leader_of(block: int) -> int:
        while leader[block] != block:
            leader[block] = leader[leader[block]]
            block = leader[block]
        return block

    for row, column in floor.squares:
        for shape in BLOCKS:
            squares = [number.get((row + down, column + right), -1) for down, right in shape]
            if -1 in squares:
                continue
            block = len(leader)
            leader[block] = block
            for square in squares:
                rooms.setdefault(square, block)
                for other in floor.beside[square, 1::2].tolist():
                    if other in squares:
                        leader[leader_of(owner_of_edge.setdefault((square, other), block))] = leader_of(block)
    return {square: leader_of(block) for square, block in rooms.items()}
