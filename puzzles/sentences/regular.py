"""What is wrong with a pattern, and why a level with one has no chain."""

_AT = "at character {column} of the pattern, "
_SUBJECT = "{direction:forward=reachable string|backward=string that leads to a goal}"
_TARGET = "{direction:forward=goal|backward=start}"
_ENDS = (
    "every start has {way:raise=at most|lower=at least} {start:,}, and every goal "
    "{way:raise=at least|lower=at most} {goal:,}"
)

SENTENCES = {
    # Patterns that cannot be read.
    "pattern-unclosed": _AT + '"{sign}" has no closing "{closing}". As a letter, it is \\{sign}.',
    "pattern-stray-sign": _AT + '"{sign}" is out of place. As a letter, it is \\{sign}.',
    "pattern-anchor": _AT + '"{sign}" is not needed: a pattern always matches the whole string. '
    "As a letter, it is \\{sign}.",
    "pattern-nothing-to-repeat": _AT + '"{text}" has nothing to repeat. Any string is .*, and the '
    "letter is \\{sign}.",
    "pattern-repeated-twice": _AT + '"{text}" is two repeats in a row. Patterns have no lazy or '
    "possessive repeats; to repeat a repeat, group it, as in (a+)?.",
    "pattern-bad-count": _AT + "a count must look like {{2}}, {{2,}} or {{2,5}}, with the smaller "
    "number first. As a letter, the brace is \\{{.",
    "pattern-range": _AT + '"{text}" would be a range, and patterns have none. List the letters, '
    "as in [abc]. As a letter, the hyphen is \\-.",
    "pattern-unsupported": _AT + '"{text}" is not supported. A pattern has letters, ., [ab], [^a], '
    "groups, |, *, +, ?, {{n}}, {{n,}}, {{n,m}}, and \\ before a sign.",
    "pattern-too-large": "the pattern is too large: {what:characters=it has|depth=it has|"
    "letters=with its counts written out, it has|states=its automaton has|"
    "transitions=its automaton has} more than {limit:,} {what:characters=characters|"
    "depth=groups inside one another|letters=letters|states=states|transitions=transitions}.",
    "string-and-pattern": "the {end} is given both as a string and as a pattern. Keep one.",
    # Why no start leads to any goal.
    "matches-nothing": "no string of the level's letters matches the {end} pattern",
    "closed-without-targets": "only {strings:string} can {direction:forward=be reached|"
    f"backward=reach a goal}}, and no {_TARGET} is among them",
    "trait-of-no-target": f"every {_SUBJECT} {{trait}}, and no {_TARGET} does",
    "trait-of-every-target": f"no {_SUBJECT} {{trait}}, and every {_TARGET} does",
    "automaton-without-targets": f"an automaton with {{states}} states accepts every {_SUBJECT}, "
    f"but no {_TARGET}",
    "missing-letters": "every goal needs {letters:or}, which no start has and no move can make",
    "remainders-differ": "every rule keeps {quantity} modulo {modulus}: it is {starts:or} in every "
    "start, and {goals:or} in every goal",
    "joint-remainders": "every rule keeps {quantities:and} modulo {modulus}, and no goal has all "
    "the remainders of a start",
    "one-way-for-all": "no rule {way}s {quantity}: " + _ENDS,
    "out-of-reach-for-all": "moves can {way} {quantity} by at most {room:,}: " + _ENDS,
    "try-goal-pattern": "{signs:and} in the goal {many:True=are letters|False=is a letter} that no "
    "rule makes; if the goal is meant as a pattern, use --goal-pattern (in a file, goal pattern: "
    "or goal_pattern)",
    "reads-as-pattern": "if the {end} is meant as a pattern, use --{end}-pattern (in a file, {end} "
    "pattern: or {end}_pattern).",
    # What cannot take one.
    "takes-no-patterns": "{what} cannot take a level whose start or goal is a pattern",
}
