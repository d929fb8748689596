"""What the tools for designers report."""

_AIM = "{aim:shortest=shortest|unique=the only shortest one}"

SENTENCES = {
    "ambiguous-pair": '{count} levels are named "{name}", and diff matches levels by name.',
    # tighten
    "nothing-intended": '"{name}" has no answer and no par, so there is no chain to make the best '
    "one. Give it one of the two.",
    "cannot-keep-answer": 'the answer of "{name}" is wrong, so no edit can keep it: {detail}',
    "tight-already": "the intended chain of {steps:move} is already " + _AIM,
    "fewest-limits": "with {count:limit} lowered, the intended chain of {steps:move} is "
    + _AIM
    + "; fewer will not do",
    "fewest-edits": "limits alone cannot do it; with {count:edit}, the intended chain of "
    "{steps:move} is " + _AIM + "; fewer will not do",
    "limits-cannot": "no lower limits make the intended chain of {steps:move} " + _AIM,
    "edits-cannot": "no lower limits, and no letter of context before or after a rule, make the "
    "intended chain of {steps:move} " + _AIM,
    "fewer-may-do": "these edits will do, but fewer may: {stop}",
    "context-undecided": "limits alone cannot do it, and whether context can is undecided: {stop}",
}
