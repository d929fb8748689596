"""What is wrong with a pattern, and why a level with one has no chain."""

_AT = "at character {column} of the pattern, "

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
    "try-goal-pattern": "{signs:and} in the goal {many:True=are letters|False=is a letter} that no "
    "rule makes; if the goal is meant as a pattern, use --goal-pattern (in a file, goal pattern: "
    "or goal_pattern)",
    # What cannot take one.
    "takes-no-patterns": "{what} cannot take a level whose start or goal is a pattern",
}
