"""Level sets made from a seed, for machines without a folder of cases, and the growth levels."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from benchmarks.judge import Case, Expect
from benchmarks.ours import as_puzzle
from benchmarks.peers.searches import Frontier
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import successors

# Letters in the start, and moves in the planted chain.
_HARD_SHAPES = (
    *((8, 24), (12, 16), (12, 24), (20, 12), (20, 18)),
    *((30, 12), (30, 18), (48, 12), (48, 24), (100, 16)),
)
_HARD_STATES = 100_000
_BASE_STATES = 30_000
_EDITS_OF_A_BASE = 11
GROWTH_MOVES = 5
SHORT, LONG, MANY_RULES = "200-letters", "2000-letters", "500-rules"


def hard(seed: int, count: int = 60) -> Iterator[Case]:
    """Levels with a planted chain that a short bidirectional search does not find."""
    for number in range(count):
        random = Random(f"hard {seed} {number}")
        letters, moves = _HARD_SHAPES[number % len(_HARD_SHAPES)]
        while True:
            level = _planted(random, _random_level(random, letters, random.randint(10, 11)), moves)
            if level and _depth_of_meeting(level, _HARD_STATES) is None:
                break
        yield Case(replace(level, name=f"hard-{letters}x{moves}-{number}"), Expect(at_most=moves))


def edits(seed: int, bases: int = 50) -> Iterator[Case]:
    """Solvable levels of the article's size, each followed by single edits of it."""
    for number in range(bases):
        random = Random(f"edits {seed} {number}")
        while True:
            level = _random_level(random, random.randint(4, 9), random.randint(7, 13))
            base = _planted(random, level, 16, longest=9)
            if base and (_depth_of_meeting(base, _BASE_STATES) or 0) >= 7:
                break
        yield Case(replace(base, name=f"base-{number}"), Expect(at_most=16))
        for edit in range(1, _EDITS_OF_A_BASE + 1):
            yield Case(replace(_edited(random, base), name=f"base-{number}-edit-{edit}"), Expect())


def growth(seed: int) -> Iterator[Case]:
    """Levels with one planted move in each fifth of the string. Two differ only in length."""
    for name, letters, rules in ((SHORT, 200, 10), (LONG, 2000, 10), (MANY_RULES, 50, 500)):
        random = Random(f"growth {seed} {rules}")
        alphabet = "abcd" if rules == 10 else "abcdefgh"
        rewrites = [_rewrite(random, alphabet, (2, 2, 3)) for _ in range(rules)]
        start = goal = ""
        for rule in random.sample(rewrites, GROWTH_MOVES):
            padding = _word(random, alphabet, letters // GROWTH_MOVES - len(rule.left))
            start, goal = start + padding + rule.left, goal + padding + rule.right
        yield Case(Level(tuple(rewrites), start, goal, name=name), Expect(at_most=GROWTH_MOVES))


def one_move(letters: int = 100_000) -> Case:
    rules, start = (Rule(Kind.REWRITE, "a", "b"),), "a" * letters
    return Case(Level(rules, start, start[1:] + "b", name="one-move"), Expect(1, 1))


def stream(seed: int, count: int) -> Iterator[Case]:
    """Different easy levels, so that nothing is gained by remembering one."""
    random = Random(f"stream {seed}")
    for number in range(count):
        while not (level := _planted(random, _random_level(random, 6, 5), 3)):
            pass
        yield Case(replace(level, name=f"stream-{number}"), Expect(at_most=3))


def _word(random: Random, alphabet: str, size: int) -> str:
    return "".join(random.choices(alphabet, k=size))


def _rewrite(random: Random, alphabet: str, sizes: tuple[int, ...] = (1, 1, 2, 2, 2, 3)) -> Rule:
    while True:
        left, right = (_word(random, alphabet, random.choice(sizes)) for _ in range(2))
        if left != right:
            limit = random.randint(1, 4) if random.random() < 0.3 else None
            return Rule(Kind.REWRITE, left, right, limit)


def _random_level(random: Random, letters: int, rewrites: int) -> Level:
    alphabet = "abcde"[: random.randint(3, 5)]
    rules = [_rewrite(random, alphabet) for _ in range(rewrites)]
    one, other = random.sample(alphabet, 2)
    for whole in (Rule(Kind.REVERSE), Rule(Kind.SWAP, one, other)):
        if random.random() < 0.18:
            rules.append(replace(whole, limit=random.choice([None, 1, 2, 4])))
    return Level(tuple(rules), _word(random, alphabet, letters), "")


def _planted(random: Random, level: Level, moves: int, longest: int | None = None) -> Level | None:
    """`level` with the end of a random walk as its goal; None if the walk gets stuck."""
    string, visited, uses = level.start, {level.start}, [0] * len(level.rules)
    for _ in range(moves):
        options = [
            (number, after)
            for number, rule in enumerate(level.rules)
            if uses[number] != rule.limit
            for _, after in successors(rule, string, level.match)
            if after not in visited and (longest is None or len(after) <= longest)
        ]
        if not options:
            return None
        number, string = random.choice(options)
        uses[number] += 1
        visited.add(string)
    return replace(level, goal=string)


def _depth_of_meeting(level: Level, states: int) -> int | None:
    """The depth at which the two ends first share a string, if they do within `states` states."""
    sides = [Frontier(as_puzzle(level), forward) for forward in (True, False)]
    depth = 0
    while all(side.layer for side in sides):
        side, other = sorted(sides, key=lambda side: len(side.layer))
        depth += 1
        for node in side.advance():
            if node[0] in other.seen:
                return depth
            if (states := states - 1) < 0:
                return None
    return None


def _edited(random: Random, level: Level) -> Level:
    """`level` with one rule dropped, one limit changed, or one letter changed, added or dropped."""

    def slip(string: str) -> str:
        at, letter = random.randrange(len(string)), random.choice(level.letters())
        head, tail = string[:at], string[at:]
        return random.choice([head + letter + tail[1:], head + letter + tail, head + tail[1:]])

    while True:
        number = random.randrange(len(level.rules))
        rule = level.rules[number]
        variants = [(), (replace(rule, limit=max(1, (rule.limit or random.randint(2, 3)) - 1)),)]
        if rule.kind is Kind.REWRITE:
            variants.append((replace(rule, left=slip(rule.left) or rule.left),))
            variants.append((replace(rule, right=slip(rule.right) or rule.right),))
        before, after = level.rules[:number], level.rules[number + 1 :]
        options = [replace(level, rules=(*before, *variant, *after)) for variant in variants]
        options += [replace(level, start=slip(level.start)), replace(level, goal=slip(level.goal))]
        if not (edited := random.choice(options)).same_puzzle(level):
            return edited
