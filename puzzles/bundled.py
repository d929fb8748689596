"""The levels of BlockLL that its author, mirrormouse, printed in an article on the game."""

from .level import Level
from .notation import parse_chain, parse_rules

# Rules, start and goal, exactly as printed: level 49 has no solution.
_LEVELS = {
    "1": ("ab→a, a→b", "ab", "a"),
    "2": ("ab→a, bc→b, ac→b", "abc", "a"),
    "3": ("ab→b, aa→b, bb→aa, aaa→a", "abab", "b"),
    "4": ("ab→b, aa→b, bb→aa, aaa→a", "abab", "a"),
    "5": ("a→ac, cb→a, ab→c, ca→b, bb→a", "abacb", "a"),
    "19": (
        "ab→db[3], aba→ad[1], ab→abb, abcd→f[2], bc→db[4], b→bab[3], a→aab[3], ad→da[3], "
        "ba→d[3], ddd→e, aab→e",
        "abcd",
        "ef",
    ),
    "20": (
        "be→a, ea→e[2], ad→bb[5], cc→a[2], b→ac[4], ab→c[3], cd→c[4], dc→b[1], ca→b[3], cb→b[2]",
        "cdbabdeadb",
        "ba",
    ),
    "28": ("cd→aa, ba→ac, dc→ca, a→ad, ca→db, bc→ab, cb→c, d→bd, a→bd, a⇔d[4]", "babcd", "cbcad"),
    "45": (
        "aaa→aab[4], aa→bb[4], ab→aaa[4], a→bb[4], ab→bb[4], ab→baa[4], b→aaa[4], ba→bab[4], "
        "aaba→bb[4], bab→bbb[4], bb→baa[4], ⇔",
        "abbbab",
        "aaaaaa",
    ),
    "49": (
        "bc→da[4], de→ee[3], ba→ccc[2], a→ece[2], edec→be[2], edeb→bb[3], bd→ced[3], cd→eb[2], "
        "ba→dce[4], be→c[2], cd→b[2], ⇔[2]",
        "edcbcd",
        "ebdaeeb",
    ),
    "ex1": ("ab→a, bc→b[2], ac→b[2]", "abcab", "aab"),
    "ex2": ("ba→a[1], ⇔[2]", "abc", "ca"),
    "ex3": ("a⇔c, b⇔c", "aabbacc", "ccaacbb"),
}
# As printed too: the second goes one move past its goal.
_ANSWERS = {"ex1": "abcab→abab→aab", "ex2": "abc→cba→ca→ac", "ex3": "aabbacc→aaccabb→ccaacbb"}

COLLECTION = "blockll"
BUNDLED_NAMES = tuple(f"{COLLECTION}/{number}" for number in _LEVELS)


def bundled_level(name: str) -> Level:
    """The level of one of the BUNDLED_NAMES."""
    number = name.removeprefix(f"{COLLECTION}/")
    rules, start, goal = _LEVELS[number]
    answer = parse_chain(_ANSWERS[number]) if number in _ANSWERS else None
    return Level(parse_rules(rules), start, goal, name=name, answer=answer)


def bundled_levels() -> list[Level]:
    return [bundled_level(name) for name in BUNDLED_NAMES]
