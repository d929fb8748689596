"""Z3's theory of strings, unrolled step by step in one incremental solver."""

from collections.abc import Iterator
from itertools import count

import z3

from benchmarks.peers.puzzle import AtLeast, Chain, Claim, Puzzle, Rule


def unroll(puzzle: Puzzle) -> Iterator[Claim]:
    solver = z3.Solver()
    strings, choices = [_text(puzzle.start)], list[z3.ArithRef]()
    for moves in count():
        arrived = z3.Bool(f"arrived{moves}")
        solver.add(z3.Implies(arrived, strings[-1] == _text(puzzle.goal)))
        answer = solver.check(arrived)
        if answer == z3.unknown:
            return
        if answer == z3.sat:
            model = solver.model()
            steps = zip(choices, strings[1:], strict=True)
            yield Chain([(model.eval(c).as_long(), _read(model, s)) for c, s in steps])
            return
        yield AtLeast(moves + 1)
        strings.append(z3.String(f"string{moves + 1}"))
        choices.append(z3.Int(f"rule{moves}"))
        solver.add(choices[-1] >= 0, choices[-1] < len(puzzle.rules))
        for number, rule in enumerate(puzzle.rules):
            effect = _effect(puzzle, rule, moves, strings[-2], strings[-1])
            solver.add(z3.Implies(choices[-1] == number, z3.And(*effect)))
            if rule.limit is not None:
                solver.add(z3.AtMost(*(choice == number for choice in choices), rule.limit))


def _effect(
    puzzle: Puzzle, rule: Rule, step: int, before: z3.SeqRef, after: z3.SeqRef
) -> Iterator[z3.BoolRef]:
    left, right, length = _text(rule.left), _text(rule.right), z3.Length(before)
    yield z3.Length(after) == length + rule.growth
    if rule.kind == "rewrite" and puzzle.first_only:
        yield z3.Contains(before, left)
        yield after == z3.Replace(before, left, right)
    elif rule.kind == "rewrite":
        head, tail = z3.String(f"head{step}"), z3.String(f"tail{step}")
        yield before == z3.Concat(head, left, tail)
        yield after == z3.Concat(head, right, tail)
    else:
        # The theory has neither reversal nor swaps, so they are spelled out letter by letter.
        for i in range(puzzle.longest_after(step)):
            if rule.kind == "reverse":
                letter = before.at(length - 1 - i)
            else:
                old = before.at(i)
                letter = z3.If(old == left, right, z3.If(old == right, left, old))
            yield z3.Implies(length > i, after.at(i) == letter)


def _text(string: str) -> z3.SeqRef:
    return z3.StringVal("".join(f"\\u{{{ord(letter):x}}}" for letter in string))


def _read(model: z3.ModelRef, string: z3.SeqRef) -> str:
    value = model.eval(string, model_completion=True)
    length = model.eval(z3.Length(value)).as_long()
    return "".join(chr(model.eval(z3.StrToCode(value.at(i))).as_long()) for i in range(length))
