"""A* search that sweeps the string once, from left to right, guided by a weighted automaton.

Moves that do not touch each other commute, so every chain can be reordered until no match ends
before the previous move's position. Such a chain is a run of a machine with one head. It takes the
next letter and either

- *commits* it, as the next letter of the goal, if nothing is pending;
- leaves it *pending*, as part of a left side that a later letter will complete; or
- completes a left side with it, and puts the right side back in front of the unread letters.

What was done to the committed part no longer matters, so work in far-apart places adds up instead
of multiplying. `estimate` bounds the moves still needed, `plans` deals with reversals and swaps,
`cases` runs the machine for each plan, and `rounds` chooses the direction and the precision.
"""
