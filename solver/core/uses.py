"""The use counts of all limited rules, packed into one integer.

Each rule has a field with a guard bit on top. Subtracting from fields whose guards are set clears
a guard exactly where the difference is negative, so one subtraction compares all the counts.
"""

from collections.abc import Iterable

from chainproof.puzzles.level import Level

# No chain this long fits in memory, so ignoring such a limit admits no wrong chain.
_NEVER_REACHED = 2**32
WORD = 64  # No field lies across a multiple of so many bits, so C++ can compare word by word.

State = tuple[str, int]  # A string, and the packed uses that lead to it.


class Uses:
    def __init__(self, level: Level) -> None:
        self.one = [0] * len(level.rules)  # What one use of each rule adds.
        self.guards = 0
        self.tracked: list[int] = []  # The numbers of the rules that are counted.
        limits = offset = 0
        for number, rule in level.usable_rules():
            if rule.limit is not None and rule.limit < _NEVER_REACHED:
                width = rule.limit.bit_length()
                if offset % WORD + width >= WORD:
                    offset += -offset % WORD
                self.one[number] = 1 << offset
                self.tracked.append(number)
                limits |= rule.limit << offset
                self.guards |= 1 << (offset + width)
                offset += width + 1
        self.room = limits | self.guards

    def fits(self, used: int) -> bool:
        """Whether `used`, a sum of two counts that fit, keeps every limit."""
        return (self.room - used) & self.guards == self.guards

    def is_beaten(self, used: int, rivals: Iterable[int]) -> bool:
        """Whether some rival used no rule more often. Whatever can follow here can follow there."""
        guards = self.guards
        guarded = used | guards
        for rival in rivals:  # noqa: SIM110 (a generator would be several times slower)
            if (guarded - rival) & guards == guards:
                return True
        return False
