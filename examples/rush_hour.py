"""Rush Hour: slide the cars along their lanes until car A reaches the right edge."""

from dataclasses import dataclass
from functools import cached_property

import ponder

SIDE = 6
WAYS = {(1, True): "right", (1, False): "left", (SIDE, True): "down", (SIDE, False): "up"}


@dataclass(frozen=True)
class Car:
    letter: str
    first: int  # its top left cell at the start. Cells are numbered row by row
    step: int  # from one of its cells to the next
    length: int

    def cells(self, shift):
        first = self.first + shift * self.step
        return range(first, first + self.length * self.step, self.step)

    def fits(self, shift):
        along = self.first % SIDE if self.step == 1 else self.first // SIDE
        return 0 <= along + shift <= SIDE - self.length


@ponder.compiled
@dataclass(frozen=True)
class RushHour:
    """Slide the cars until A reaches the right edge."""

    board: str = "GBB.L. GHI.LM GHIAAM CCCK.M ..JKDD EEJFF."

    @cached_property
    def cars(self):
        """In the order of their letters, so A is first."""
        text, cars = "".join(self.board.split()), []
        for letter in sorted(set(text) - {"."}):
            cells = [at for at, each in enumerate(text) if each == letter]
            car = Car(letter, cells[0], 1 if cells[0] + 1 in cells else SIDE, len(cells))
            if len(cells) < 2 or cells != list(car.cells(0)) or not car.fits(0):
                raise ponder.InputError(f"Car {letter} must be a straight line of two cells or more.")
            cars.append(car)
        if len(text) != SIDE * SIDE or not cars or (cars[0].letter, cars[0].step) != ("A", 1):
            raise ponder.InputError("A board is six rows of six letters and dots, with car A lying across.")
        return cars

    def start(self):
        """A state is how far each car has been shifted."""
        return (0,) * len(self.cars)

    def actions(self, shifts):
        taken = sum(1 << cell for at, car in enumerate(self.cars) for cell in car.cells(shifts[at]))
        for at, car in enumerate(self.cars):
            for way, end in (-1, 0), (1, -1):
                by = way
                while car.fits(shifts[at] + by) and not taken >> car.cells(shifts[at] + by)[end] & 1:
                    yield at, by
                    by += way

    def result(self, shifts, move):
        at, by = move
        return ponder.replace(shifts, at, shifts[at] + by)

    def is_goal(self, shifts):
        return not self.cars[0].fits(shifts[0] + 1)

    def name(self, move):
        car, by = self.cars[move[0]], move[1]
        return f"{car.letter} {WAYS[car.step, by > 0]} {abs(by)}"

    def show(self, shifts):
        letters = {cell: car.letter for at, car in enumerate(self.cars) for cell in car.cells(shifts[at])}
        rows = (range(first, first + SIDE) for first in range(0, SIDE * SIDE, SIDE))
        return "\n".join("".join(letters.get(cell, ".") for cell in row) for row in rows)

    def picture(self, shifts):
        tiles, pieces, labels = [["floor"] * SIDE for _ in range(SIDE)], [], []
        for row, line in enumerate(self.show(shifts).split()):
            for column, letter in enumerate(line):
                if letter == "A":
                    pieces.append(ponder.Piece(row, column, "tile", letter))
                elif letter != ".":
                    tiles[row][column] = f"car {letter}"
                    labels.append(ponder.Label(row, column, letter))
        return ponder.Picture(tiles, pieces, labels)


def blockers(game, shifts):
    """Car A must move, and so must each car that crosses its way."""
    nose = game.cars[0].cells(shifts[0])[-1]
    ahead = range(nose + 1, nose - nose % SIDE + SIDE)
    crossing = sum(any(cell in ahead for cell in car.cells(shifts[at])) for at, car in enumerate(game.cars))
    return (len(ahead) > 0) + crossing
