"""Small helpers for text that people read."""


def printable(text: str) -> str:
    """Text from a file, without the control characters that could take over a terminal."""
    return "".join(each if each.isprintable() or each in "\n\t" else " " for each in text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("sh") else "s")
