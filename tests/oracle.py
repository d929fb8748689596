"""The rules of the game once more, as plainly as possible. Shares no logic with the product."""

UNSOLVABLE = "unsolvable"
OPEN = "open"


def results(level, rule, string):
    """Every string that one use of `rule` makes of `string`."""
    if rule.kind == "reverse":
        return ["".join(reversed(string))]
    if rule.kind == "swap":
        other = {rule.left: rule.right, rule.right: rule.left}
        return ["".join(other.get(letter, letter) for letter in string)]
    size = len(rule.left)
    found = [
        string[:i] + rule.right + string[i + size :]
        for i in range(len(string) - size + 1)
        if string[i : i + size] == rule.left
    ]
    return found[:1] if level.match == "first" else found


def next_states(level, state):
    string, left = state
    for number, rule in enumerate(level.rules):
        if left[number] == 0:
            continue
        now = list(left)
        if now[number] is not None:
            now[number] -= 1
        for after in results(level, rule, string):
            yield after, tuple(now)


def first_state(level):
    return level.start, tuple(rule.limit for rule in level.rules)


def distance(level, max_steps):
    """The fewest moves to the goal; UNSOLVABLE; or OPEN if there is no chain within max_steps."""
    layer = {first_state(level)}
    seen = set(layer)
    for steps in range(max_steps + 1):
        if any(string == level.goal for string, _ in layer):
            return steps
        if steps < max_steps:
            layer = {after for state in layer for after in next_states(level, state)} - seen
            seen |= layer
        if not layer:
            return UNSOLVABLE
    return OPEN


def is_solution(level, chain):
    """Whether some choice of rules makes `chain` lead from the start to the goal."""
    states = {first_state(level)} if chain[0] == level.start else set()
    for string in chain[1:]:
        states = {s for state in states for s in next_states(level, state) if s[0] == string}
    return bool(states) and chain[-1] == level.goal
