"""Plays in a terminal: arrow keys move where the actions are directions, and any move can be typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from blessed import Terminal
from rich.console import Console, Group
from rich.text import Text

from ponder.arena.playing import Session
from ponder.core.errors import InputError
from ponder.view.terminal import draw_picture
from ponder.view.text import printable

ARROWS = {"KEY_UP": "up", "KEY_DOWN": "down", "KEY_LEFT": "left", "KEY_RIGHT": "right"}
ENTER, ERASE = ("\r", "\n"), ("\x7f", "\b")
QUIT, NEXT, RESTART = "\x04", "\x0e", "\x12"  # Ctrl with D, N and R
KEYS = "Backspace undo · ? hint · Ctrl-R restart · Ctrl-N next · Ctrl-D quit"
MOST_LISTED = 60


def play_all(games: Sequence[tuple[str, Callable[[], Session]]]) -> None:
    """Play each in turn, given its title and what begins it."""
    console, terminal = Console(highlight=False), Terminal()
    with console.screen(), terminal.cbreak():
        for number, (title, begin) in enumerate(games, 1):
            screen = _Screen(console, terminal, title, begin(), number == len(games))
            if not screen.play():
                break
    console.print(_drawing(screen.session), screen.session.standing(), sep="\n", markup=False)


def _drawing(session: Session) -> Text:
    """Neither a picture nor a text is read as markup."""
    if not (picture := session.picture()):
        return Text(printable(session.text()))
    return draw_picture(picture) + Text(f"\n{picture.legend}" * bool(picture.legend), "dim")


@dataclass
class _Screen:
    console: Console
    terminal: Terminal
    title: str
    session: Session
    is_last: bool
    typed: str = ""
    note: str = ""

    def play(self) -> bool:
        """Returns whether to go on to the next problem."""
        while not (self.session.is_over() and self.is_last):
            self.draw()
            stroke, self.note = self.terminal.inkey(), ""
            pressed = stroke.name if stroke.name in ARROWS else str(stroke)
            if pressed == QUIT or (
                pressed in ENTER
                and self.typed.strip().lower() in ("q", "quit")
                and not self.session.find(self.typed)
            ):
                return False
            if pressed == NEXT or (pressed in ENTER and self.session.is_over()):
                return True
            try:
                self.press(pressed)
            except InputError as error:
                self.note = str(error)
        return True

    def press(self, pressed: str) -> None:
        session = self.session
        if pressed in ERASE and self.typed:
            self.typed = self.typed[:-1]
        elif pressed in ERASE:
            session.undo()
        elif pressed == RESTART:
            session.restart()
        elif pressed == "?" and not self.typed:
            self.submit("hint")
        elif pressed in ARROWS and not session.is_over():
            session.move(ARROWS[pressed])
        elif pressed in ENTER:
            line, self.typed = self.typed.strip(), ""
            self.submit(line)
        elif pressed.isprintable() and pressed not in ARROWS:
            self.typed += pressed

    def submit(self, line: str) -> None:
        session = self.session
        numbered = {str(number): choice for number, choice in enumerate(self.numbered(), 1)}
        if line in numbered:
            session.take(*numbered[line])
        elif line.lower() == "hint":
            self.note = "Thinking..."
            self.draw()
            self.note = session.hint()
        elif line.lower() in ("undo", "restart"):
            getattr(session, line.lower())()
        elif line:
            session.move(line)

    def numbered(self) -> list[tuple[str, object]]:
        """The moves that can be chosen by number: none if their names are numbers themselves."""
        choices = self.session.choices()
        return [] if any(name.isdigit() for name, _ in choices) else choices

    def draw(self) -> None:
        session = self.session
        if session.is_over():
            moves = f"{session.standing()} Press Enter for the next one."
        elif any(session.find(name) for name in ARROWS.values()) and len(session.choices()) <= 6:
            moves = f"Use the arrow keys, or type a move: {', '.join(name for name, _ in session.choices())}"
        else:
            names = [f"{number}) {name}" for number, (name, _) in enumerate(self.numbered(), 1)]
            listed = (names or [name for name, _ in session.choices()])[:MOST_LISTED]
            moves = f"Type a move and press Enter:  {'   '.join(listed) or 'none is left'}"
        heading = Text(f"{printable(self.title)} · move {len(session.moves)}\n", "bold")
        below = Text(printable(f"{session.news()}\n{moves}\n> {self.typed}\n{self.note}\n"))
        self.console.update_screen(Group(heading, _drawing(session), below, Text(KEYS, "dim")))
