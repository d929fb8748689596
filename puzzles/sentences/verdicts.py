"""Why a verdict is what it is."""

_SUBJECT = "{direction:forward=reachable string|backward=string that leads to the goal}"
_TARGET = "the {direction:forward=goal|backward=start}"
_ENDS = "the start has {start:,}, the goal {goal:,}"

SENTENCES = {
    # Verdicts with a chain or a bound.
    "start-is-goal": "the start is the goal",
    "no-shorter-chain": "no chain has fewer than {steps:move}",
    "bounded": "no chain has fewer than {steps:move}; longer ones may exist",
    "from-key": "the key says so",
    # Why no chain exists.
    "no-usable-rule": "the level has no rule that may be used",
    "start-is-stuck": "no rule can fire to change the start",
    "goal-is-isolated": "no move leads to the goal",
    "closed-ahead": "only {strings:string} can be reached from the start, and the goal is not one "
    "of them",
    "closed-behind": "only {strings:string} can reach the goal, and the start is not one of them",
    "dead-end": "no chain has fewer than {steps:move}, and the rules run into a dead end before a "
    "chain can be that long",
    "dead-end-in-every-image": "the rules run into a dead end, however they are mirrored or "
    "renamed",
    "dead-end-without-limits": "the rules run into a dead end, even if no rule has a limit",
    "missing-letter": "the goal needs {letter}, which the start lacks and no move can make",
    "wrong-end": "every reachable string {end:start=starts with|end=ends in|both=starts and ends "
    "with} {letters:or}, and the goal does not",
    "parity": "every rule keeps {quantity} {remainder:0=even|1=odd}, and the goal has {goal:,}",
    "remainder": "every rule keeps {quantity} at {remainder} modulo {modulus}, and the goal has "
    "{goal:,}",
    "one-way": "no rule {way}s {quantity}: " + _ENDS,
    "out-of-reach": "moves can {way} {quantity} by at most {room:,}: " + _ENDS,
    "no-whole-uses": "no whole numbers of rule uses turn the start's counts of "
    "letters{pairs:True=, adjacent pairs and ends|False=} into the goal's",
    "counts-end-the-search": "every way {direction:forward=from the start|backward=back from the "
    "goal} runs into a dead end, or into a string whose counts of letters and their neighbours "
    "{direction:forward=cannot become the goal's|backward=cannot come from the start's}",
    "shared-trait": f"every {_SUBJECT} {{trait}}, and {_TARGET} does not",
    "excluded-trait": f"no {_SUBJECT} {{trait}}, and {_TARGET} does",
    "automaton": f"an automaton with {{states}} states accepts every {_SUBJECT}, but not {_TARGET}",
    "automaton-excludes": f"an automaton with {{states}} states shows that no {_SUBJECT} "
    f"{{trait}}, and {_TARGET} does",
    "scores": "a weighted automaton with {states:state} gives each string a score that no move "
    "{direction:forward=lowers|backward=raises}, and the goal's is "
    "{direction:forward=lower|backward=higher} than the start's",
    "normal-forms": "{merged:True=with the letters that swaps connect written as one, |"
    "False=}simplifying by {rules:and} as far as possible turns every reachable string into "
    "{starts:or}, but the goal into {goal}",
    "no-such-beginning": "subword reversing shows that no reachable string starts with {string}, "
    "and the goal does",
    "no-parse": "the rules {direction:forward=form a context-free grammar|backward=undo a "
    "context-free grammar}, which cannot make the {direction:forward=goal from the start|"
    "backward=start from the goal}",
    "stages-never-meet": "every chain can use {rules:and} first, and nothing that this makes of "
    "the start leads to the goal by the other rules",
    "length-bound": "{why}, so a shortest chain has at most {steps:move}, and no chain is that "
    "short",
    # Phrases, which stand only as the values of those.
    "length": "the length",
    "letter-count": "the number of {letters:and}{together:True= together|False=}",
    "weighted-count": "the count {terms:sum}",
    "starts-with": "starts with {string}",
    "ends-in": "ends in {string}",
    "contains": "contains {string}",
    "matches": "matches {pattern}",
    "never-appears": "{letters:and} {many:True=are letters that never appear|False=is a letter "
    "that never appears}, so no rule that needs {many:True=one|False=it} can fire",
    "all-limited": "every rewrite has a limit",
    "steady-length": "every rewrite without a limit {way:lower=shortens|raise=lengthens} the "
    "string",
    "steady-weight": "with the weights {weights:all}, every rewrite without a limit {way}s the "
    "total",
}
