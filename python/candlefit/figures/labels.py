"""Text for axes and legends."""

from candlefit.report.parameters import split_name, symbol

LONGEST_NAME = 44


def plain(name: str, longest: int = LONGEST_NAME) -> str:
    """A name from a user's file, which matplotlib must not read as mathematics."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    if len(text) > longest:  # names in a family tend to differ at one end or the other
        text = f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"
    return text.replace("$", r"\$")


def parameter_label(name: str) -> str:
    base, element = split_name(name)
    label = f"${symbol(base)}$" if symbol(base) else plain(base)
    return label if element is None else f"{label}[{plain(element, 16)}]"
