"""Maude's `search` over associative words, with the uses left of each limited rule in the state.

The search reports nothing until it ends, so this peer settles no bounds on the way.
"""

from collections.abc import Iterator

import maude  # type: ignore[import-untyped]

from benchmarks.peers.puzzle import AtLeast, Chain, Claim, NoChain, Puzzle, Rule

maude.init(advise=False, handleInterrupts=False)


class Theory:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.names = {letter: f"l{number}" for number, letter in enumerate(puzzle.letters())}
        self.limits = {n: r.limit for n, r in enumerate(puzzle.rules) if r.limit is not None}

    def word(self, string: str) -> str:
        return " ".join(self.names[letter] for letter in string) or "nil"

    def state(self, word: str, spending: int | None = None) -> str:
        counters = (f"s N{n}:Nat" if n == spending else f"N{n}:Nat" for n in self.limits)
        return f"state({', '.join([word, *counters])})"

    def first_state(self) -> str:
        return (
            f"state({', '.join([self.word(self.puzzle.start), *map(str, self.limits.values())])})"
        )

    def string_of(self, state: maude.Term) -> str:
        letters = {name: letter for letter, name in self.names.items()} | {"nil": ""}
        return "".join(letters[name] for name in str(next(iter(state.arguments()))).split())

    def module(self) -> str:
        lines = [
            "mod LEVEL is protecting NAT .",
            "sorts Letter Word State . subsort Letter < Word .",
            *(f"op {name} : -> Letter [ctor] ." for name in self.names.values()),
            "op nil : -> Word [ctor] . op __ : Word Word -> Word [ctor assoc id: nil] .",
            f"op state : Word {'Nat ' * len(self.limits)}-> State [ctor] .",
            "vars L R : Word . var X : Letter .",
        ]
        for number, rule in enumerate(self.puzzle.rules):
            lines += self.sentences(number, rule)
        return "\n".join([*lines, "endm"])

    def sentences(self, number: int, rule: Rule) -> Iterator[str]:
        left, right, helper = self.word(rule.left), self.word(rule.right), f"f{number}"

        def move(before: str, after: str) -> str:
            return f"[r{number}] : {self.state(before, number)} => {self.state(after)}"

        if rule.kind != "rewrite":
            yield f"op {helper} : Word -> Word . eq {helper}(nil) = nil ."
            if rule.kind == "reverse":
                yield f"eq {helper}(X R) = {helper}(R) X ."
            else:
                yield f"eq {helper}({left} R) = {right} {helper}(R) ."
                yield f"eq {helper}({right} R) = {left} {helper}(R) ."
                yield f"eq {helper}(X R) = X {helper}(R) [owise] ."
            yield f"rl {move('R', f'{helper}(R)')} ."
        elif not self.puzzle.first_only:
            yield f"rl {move(f'L {left} R', f'L {right} R')} ."
        elif not rule.left:
            yield f"rl {move('R', f'{right} R')} ."
        else:
            yield f"op {helper} : Word -> Bool . eq {helper}(L {left} R) = true ."
            yield f"eq {helper}(R) = false [owise] ."
            earlier = f"{helper}(L {self.word(rule.left[:-1])})"
            yield f"crl {move(f'L {left} R', f'L {right} R')} if not {earlier} ."


def search(puzzle: Puzzle) -> Iterator[Claim]:
    theory = Theory(puzzle)
    maude.input(theory.module())
    module = maude.getModule("LEVEL")
    start = module.parseTerm(theory.first_state())
    goal = module.parseTerm(theory.state(theory.word(puzzle.goal)))
    for _, _, path_to_solution, _ in start.search(maude.ANY_STEPS, goal):
        path = path_to_solution()  # States, with the rules between them.
        moves = zip(path[1::2], path[2::2], strict=True)
        steps = [(int(rule.getLabel()[1:]), theory.string_of(state)) for rule, state in moves]
        yield AtLeast(len(steps))
        yield Chain(steps)
        return
    yield NoChain()
