"""The XML collection format, .slc."""

from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from ponder.core.errors import InputError
from ponder.core.files import MOST_LINES
from ponder.worlds.sokoban.entry import Entry, Line, Source, make_entry

LONGEST_USUAL_TAG = 200  # characters, with its attributes and namespaces


class _Boards:
    """Gathers each level's title and rows while parsing, because a tree would forget their lines."""

    def __init__(self, source: Source) -> None:
        self.source, self.parser = source, DefusedXMLParser(target=self)
        self.boards: list[tuple[Line, list[Line]]] = []
        self.text: list[str] = []
        self.elements = 0

    @property
    def line(self) -> int:
        return int(self.parser.parser.CurrentLineNumber)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.elements += 1
        if self.elements > MOST_LINES:
            raise InputError(f"{self.source.name}: more than the limit of {MOST_LINES:,} XML elements.")
        # A namespace or an attribute's default is written once, and copied into every element.
        size = len(tag) + sum(len(key) + len(value) for key, value in attributes.items())
        self.source.spend(max(size - LONGEST_USUAL_TAG, 0), self.line)
        if _name(tag) == "level":
            title = next((value for key, value in attributes.items() if _name(key) == "id"), "")
            self.boards.append((Line(self.line, title), []))
        elif _name(tag) == "l":
            self.text = []

    def data(self, text: str) -> None:
        self.text.append(text)

    def end(self, tag: str) -> None:
        if _name(tag) == "l" and self.boards:
            self.boards[-1][1].append(Line(self.line, "".join(self.text)))
            self.text = []


def parse_slc(data: bytes | str, source: Source) -> list[Entry]:
    found = _Boards(source)
    try:
        found.parser.feed(data)
        found.parser.close()
    except ParseError as error:
        place = f"{source.name}, line {error.position[0]}"
        raise InputError(f"{place}: broken XML ({ErrorString(error.code)}).") from None
    except DefusedXmlException:
        raise InputError(f"{source.name}, line {found.line}: XML entities cannot be declared.") from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(f"{source.name}, line 1: the XML's encoding cannot be read ({error}).") from None
    return [
        make_entry(number, rows or [Line(title.number, "")], source).titled(title.text)
        for number, (title, rows) in enumerate(found.boards, 1)
    ]


def _name(tag: str) -> str:
    return tag.rpartition("}")[2].lower()  # without its namespace
