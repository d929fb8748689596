"""The colours of blocks, for pictures and for the page."""

from collections.abc import Iterable

# Okabe and Ito's palette for colour-blind readers, with grey for black. Each fill has its ink.
PALETTE = (
    ("#e69f00", "#000000"),
    ("#56b4e9", "#000000"),
    ("#009e73", "#000000"),
    ("#f0e442", "#000000"),
    ("#0072b2", "#ffffff"),
    ("#d55e00", "#000000"),
    ("#cc79a7", "#000000"),
    ("#4d4d4d", "#ffffff"),
)


def assign_looks(letters: Iterable[str]) -> dict[str, int]:
    """A number for each letter. It wraps round the palette, and every second round is of discs.

    `a` to `h` always look the same; other letters take the free numbers in order.
    """
    ordered = sorted(set(letters))
    looks = {letter: ord(letter) - ord("a") for letter in ordered if "a" <= letter <= "h"}
    taken = set(looks.values())
    free = (number for number in range(len(ordered) + len(PALETTE)) if number not in taken)
    return looks | {letter: next(free) for letter in ordered if letter not in looks}
