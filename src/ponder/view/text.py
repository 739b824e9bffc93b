"""Keeps text from files harmless on a terminal."""


def printable(text: str) -> str:
    """Text from a file, without the control characters that could take over a terminal."""
    return "".join(each if each.isprintable() or each in "\n\t" else " " for each in text)
