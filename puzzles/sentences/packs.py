"""What the tools for designers report."""

_AIM = "{aim:shortest=shortest|unique=the only shortest one}"
_RULE = "rule {number} ({rule})"
_INTENDED = "{source:par=par|answer=the intended answer} ({intended})"

SENTENCES = {
    "ambiguous-pair": '{count} levels are named "{name}", and diff matches levels by name.',
    # lint: what is proved.
    "cannot-be-solved": "the level cannot be solved: {why}",
    "intended-answer-wrong": "the intended answer is wrong: {detail}",
    "shortcut": "a shortcut of {steps:move} beats " + _INTENDED + ": {chain}",
    "shortened": "the level took {before:move} and now takes {steps}: {chain} ({edits:all}). If "
    "that is meant, give it a par",
    "par-too-low": _INTENDED + " is too low: no chain has fewer than {steps:move}",
    "bypass": "it can be won without {rule}, which it must use: {chain}",
    "no-rule-to-use": "must_use names {rule}, which is not one of the level's rules",
    "doubtful-key": "{place}: {detail}",
    "duplicate-level": 'it is the same puzzle as "{of}", up to renaming and mirroring',
    "rival-solutions": "two shortest solutions differ by more than their order: {one} and {other}",
    "never-fires": _RULE + " can never fire",
    "rule-optional": _RULE + " is optional: the level can be solved without it",
    "rule-needed": "every solution needs " + _RULE,
    "limit-is-least": "the limit of " + _RULE + " cannot be lowered",
    "limit-can-fall": "the limit of " + _RULE + " can go down to {least}, if the others stay",
    "one-at-a-time": "optional rules and lowest limits hold one at a time: following several may "
    "leave no solution",
    "solution-count": "{count:,} shortest solution{many:False=|True=s} of {steps:move}",
    "only-reordered": "they differ only in the order of moves that do not touch",
    "about-measures": "These are measures, not ratings by people. ~ marks one that is sampled or "
    "not proved.",
    # lint: what is undecided.
    "whether-solvable": "whether the level can be solved: {why}",
    "whether-shortcut": "whether a shortcut beats " + _INTENDED,
    "whether-bypass": "whether it can be won without {rule}, which it must use",
    "whether-shortened": "whether the edits made the level shorter",
    "whether-par-reached": "whether " + _INTENDED + " can be reached",
    "whether-unique": "whether the shortest solution is unique, up to reordering",
    "whether-fires": "whether " + _RULE + " can ever fire",
    "whether-needed": "whether every solution needs " + _RULE,
    "least-limit-between": "the least limit of " + _RULE + ": it is from {low} to {high}",
    "how-many-solutions": "how many shortest solutions there are",
    "not-with-patterns": "{question} (lint cannot tell where the start or the goal is a pattern)",
    "questions-left-open": "Questions stayed open in {names:and}. A longer --timeout, such as 60, "
    "may settle them.",
    # convert
    "exported-unsolvable": '"{name}" cannot be solved: {why}',
    "par-not-proved": '"{name}" gets no par, as no chain is proved shortest: {why}',
    # lint: its input.
    "unknown-requirement": '"{word}" cannot be required. Choose from {known:and}.',
    "git-failed": "--staged and --since ask git, which says: {detail}",
    "unknown-revision": 'git knows no commit "{revision}".',
    "nothing-staged": "git has no file here. Add it with git add, or leave out --staged.",
    # compose
    "endless-pattern": "The {end:start=start|goal=goal} pattern matches endlessly many strings, "
    "and compose tries them all. Put a count such as {{1,6}} in place of each * or +.",
    "none-is-harder": "none of the {pairs:pair} of ends is harder",
    "no-pair-will-do": "none of the {pairs:pair} of ends makes a solvable level as required",
    "harder-may-exist": "a harder level is not ruled out: {stop}",
    "none-found": "no level was found, and none is ruled out: {stop}",
    "no-harder-start": "no start of up to {letters:letter} is harder",
    "outside-repository": "it leads out of this git repository, which holds no version of it.",
    # tighten
    "nothing-intended": '"{name}" has no answer and no par, so there is no chain to make the best '
    "one. Give it one of the two.",
    "cannot-keep-answer": 'the answer of "{name}" is wrong, so no edit can keep it: {detail}',
    "par-out-of-reach": "no chain is as short as par ({steps}), so there is none to make the best "
    "one",
    "par-is-not-the-answers": "its par ({par}) is not the length of its answer. Change it too",
    "tight-already": "the intended chain of {steps:move} is already " + _AIM,
    "fewest-limits": "with {count:limit} lowered, the intended chain of {steps:move} is "
    + _AIM
    + "; fewer will not do",
    "fewest-edits": "limits alone cannot do it; with {count:edit}, the intended chain of "
    "{steps:move} is " + _AIM + "; fewer will not do",
    "limits-cannot": "no lower limits make the intended chain of {steps:move} " + _AIM,
    "edits-cannot": "neither lower limits nor context (up to {letters:letter} on each side of a "
    "rule) can make the intended chain of {steps:move} " + _AIM,
    "with-must-use": "that includes leaving no chain without {rules:or}",
    "bypass-stays": "no {edits:limits=lower limits|any=lower limits or context} can make every "
    "chain need {rules:and}, and leave one",
    "fewer-may-do": "these edits will do, but fewer may: {stop}",
    "context-undecided": "limits alone cannot do it, and whether context can is undecided: {stop}",
}
