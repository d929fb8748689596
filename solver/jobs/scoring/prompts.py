"""A task's prompt. It explains the kinds of rule that the level has, and shows nothing else of it.

The worked examples are moves, replayed whenever they are shown, so their chains cannot be wrong.
"""

from collections.abc import Iterator
from dataclasses import replace

from chainproof.puzzles.formats.corridor import Corridor, as_corridor
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.formats.xsb import draw, lurd
from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import replay
from chainproof.puzzles.notation import format_chain, format_string, parse_rules
from .prompt_texts import PROMPT_TEXTS, AnswerFormat, Language, PromptTexts

PROMPT_VERSION = 1

Example = tuple[Level, tuple[Move, ...]]


def _example(rules: str, start: str, goal: str, *moves: Move) -> Example:
    return Level(parse_rules(rules), start, goal), moves


_WRAPPED = {AnswerFormat.TAGS: "<answer>{}</answer>", AnswerFormat.BOXED: "\\boxed{{{}}}"}
_ANYWHERE = _example("xy→z, zz→yx, yy→x", "xyzxy", "xyyx", Move(0, 3), Move(1, 2))
_LEFTMOST = _example("xy→z, zz→yx, yy→x", "xyzxy", "yxxy", Move(0, 0), Move(1, 0))
_LIMITED = _example("x→y[1], yx→yy", "xxx", "yyy", Move(0, 0), Move(1, 0), Move(1, 1))
_REVERSED = _example("zy→x, ⇔", "xyz", "xx", Move(1), Move(0, 0))
_SWAPPED = _example("x⇔y, yy→z", "xxyz", "zxz", Move(0), Move(1, 0))
_CORRIDORS = (
    (Corridor(5, 0, 2, 4), (Move(1, 0), Move(0, 1), Move(0, 2))),
    (Corridor(4, 3, 1, 0, vertical=True), (Move(2, 2), Move(0, 0))),
)


def write_prompt(level: Level, language: Language, answer_format: AnswerFormat) -> str:
    texts = PROMPT_TEXTS[language]
    answer = _WRAPPED.get(answer_format, texts.answer + "{}")
    asked = {"line": texts.last_lines[answer_format], "none": answer.format(texts.no_solution)}
    wording = replace(
        texts,
        answer=answer,
        chain_wanted=texts.chain_wanted.format(**asked),
        lurd_wanted=texts.lurd_wanted.format(**asked),
    )
    if corridor := as_corridor(level):
        return "\n\n".join(_corridor_prompt(corridor, wording))
    return "\n\n".join(_rewriting_prompt(level, wording, language is Language.JAPANESE))


def _rewriting_prompt(level: Level, wording: PromptTexts, japanese: bool) -> Iterator[str]:
    def posed(level: Level) -> str:
        # A name or a designer's notes could give the answer away.
        return level_to_text(replace(level.without_intentions(), name="level"), japanese)

    topics = list(_topics(level, wording))
    yield "\n".join([wording.opening, *(f"- {sentence}" for sentence, _ in topics)])
    yield wording.chain_wanted
    examples = [example for _, example in topics if example]
    for number, (example, moves) in enumerate(examples, start=1):
        example = replace(example, match=level.match)
        chain = format_chain(replay(example, moves))
        yield f"{wording.example.format(number)}\n{posed(example)}{wording.answer.format(chain)}"
    yield f"{wording.problem}\n{posed(level).rstrip()}"


def _topics(level: Level, wording: PromptTexts) -> Iterator[tuple[str, Example | None]]:
    kinds = [rule.kind for rule in level.rules]
    rewrites = [rule for rule in level.rules if rule.kind is Kind.REWRITE]
    strings = [*level.ends.values(), *(s for rule in rewrites for s in (rule.left, rule.right))]
    if level.match is Match.ANY:
        yield wording.anywhere, _ANYWHERE
    else:
        yield wording.leftmost, _LEFTMOST
    if "" in strings:
        yield wording.empty, None
    if any(format_string(letter) != letter for letter in level.letters()):
        yield wording.quoted, None
    if level.has_patterns:
        yield wording.patterns.format(" ".join(map(format_string, level.letters()))), None
    if any(rule.limit is not None for rule in level.rules):
        yield wording.limits, _LIMITED
    if Kind.REVERSE in kinds:
        yield wording.reversal, _REVERSED
    if Kind.SWAP in kinds:
        yield wording.swap, _SWAPPED


def _corridor_prompt(corridor: Corridor, wording: PromptTexts) -> Iterator[str]:
    yield wording.corridor
    yield wording.lurd_wanted
    for number, (example, moves) in enumerate(_CORRIDORS, start=1):
        level = example.to_level("")
        answer = wording.answer.format(lurd(level, replay(level, moves)))
        yield f"{wording.example.format(number)}\n```\n{draw(example)}\n```\n{answer}"
    yield f"{wording.problem}\n```\n{draw(corridor)}\n```"
