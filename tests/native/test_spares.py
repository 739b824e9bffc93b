"""A list's memory is used again only once nothing refers to it."""

from native.oracle import agrees, digest


def fan(depth):
    """Each level's list must outlive the many that are made below it."""
    mine = [depth, 2 * depth]
    below = sum(fan(depth - 1) for _ in range(2 if 0 < depth < 5 else min(depth, 1)))
    return digest([*mine, below])


@agrees(30)
def test_lists_that_live_on_among_those_that_do_not(count):
    kept, alias, total = [[0]], [0], 0
    for turn in range(count):
        brief, nested, members = [turn] * (turn % 5), [[turn, 1], [2]], {turn, turn // 2}
        grown = [each * turn for each in range(12 * turn)]
        while len(grown) > 2 and turn % 4 == 1:  # this gives most of its block back
            grown.pop()
        if turn % 3 == 0:
            kept.append(nested[0])
            alias = brief
        alias.append(turn)
        total += digest(brief) + digest(grown) + digest(alias) + len(members) + (3 in members)
    return total, digest([digest(each) for each in kept]), fan(count)
