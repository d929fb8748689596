"""Other notations are never refuted. The samples are model-written and model-labelled."""

import json

import pytest

import chainproof
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.documents.document import Document
from chainproof.puzzles.formats.sources import read_text
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.formats.writing import write_levels
from chainproof.puzzles.level import Level
from tests.support import json_lines, make_level, needs_shared, run, shared_cases

FORMS = {
    "text": "rules: {}\nstart: {}\ngoal: {}\n".format,
    "list": lambda rules, *ends: FORMS["text"]("\n- " + rules.replace(", ", "\n- "), *ends),
    "table": "rules\tstart\tgoal\n{}\t{}\t{}\n".format,
    "json": lambda rules, start, goal: json.dumps(
        {"rules": rules.split(", "), "start": start, "goal": goal.replace("ε", "")}
    ),
}
MISREAD = [
    ("S->aSb|ab", "S", "aabb", "|"),
    ("S->aSb/ab", "S", "aabb", "/"),
    ("S->aSb│ab", "S", "aabb", "│"),
    ("a|b->c", "ab", "cc", "|"),
    ("I$->IU, III->U", "MI", "MIU", "$"),
    ("I$->IU$", "MI", "MIU", "$"),
    ("^a->^b", "aa", "ba", "^"),
    ("#a->#b", "aa", "ba", "#"),
    ("<S>->a<S>b, <S>->ab", "S", "ab", "<"),
    ("a.b->ba", "acb", "ba", "."),
    ("a.b->b.a", "acb", "bca", "."),
    ("a?b->b?a", "acb", "bca", "?"),
    ("a+->b", "aaa", "b", "+"),
    ("a->b:3, a->c:1, c->b:1", "a", "b", ":"),
    ("a->b@2", "a", "b", "@"),
    ("a->.b", "a", "b", "."),
    ("p:a->b", "a", "b", ":"),
    ("a^2->ε, ba->ab^2, b^3->ε", "baa", "b", "^"),
    ("a²->b", "aa", "b", "²"),
    ("gG->IdWord, Gg->IdWord", "gGGg", "IdWord", "IdWord"),
    ("gG->One, Gg->One", "gGGg", "One", "One"),
    ("ab->λ", "abab", "λ", "λ"),
    ("ab-><NIL>", "aabb", "<NIL>", "<NIL>"),
    ("aa->1, bbb->1", "aabbb", "1", "1"),
    ("S->aSb, S->e", "S", "aabb", "e"),
    ("aa->I, bb->I", "aabb", "I", "I"),
    ("ab->_", "aabb", "ε", "_"),
    ("ab->□", "aabb", "□", "□"),
    ("👍->x", "👍🏽", "x", "U+1F3FD"),
]


def read(text):
    warnings = []
    (entry,) = read_text(text, warn=warnings.append)
    return entry, [warning.cause.code for warning in warnings]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("rules", "start", "goal", "sign"), MISREAD)
def test_a_doubtful_sign_is_refused_where_it_leaves_no_chain(form, rules, start, goal, sign):
    error, warnings = read(FORMS[form](rules, start, goal))
    assert (error.cause.code, error.cause.values["sign"], warnings) == ("doubtful-sign", sign, [])


@pytest.mark.parametrize(("rules", "start", "goal", "sign"), MISREAD)
def test_what_chainproof_writes_stays_literal(rules, start, goal, sign):
    level = make_level(rules, start, goal.replace("ε", ""))
    texts = ["".join(write_levels([level], to)) for to in ("text", "jsonl", "csv")]
    for text in [level_to_text(level), *texts]:
        assert read(text) == (level, [])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("rules", "start", "goal"),
    [
        ('S->"aSb|ab"', "S", "aabb"),
        ("#a->b#, #->ε", "aa", "bb"),
        ("$a->b$, $->ε", "aa", "bb"),
        ("#a->#b", "aa", "#ba"),
        ("1+1->11, 1+->+1", "1+1", "111"),
        ("()->ε", "(()", "ε"),
        ("a->b+[0], b+->c", "a", "c"),
        ("⬛⬜->🟥, ◼->⬛", "⬜⬛", "🟦"),
        ("ab->e", "abab", "e"),
        ("ab->e, cd->e", "abcd", "a"),
        ("ab->WIN", "ba", "WIN"),
        ("01->1, 11->0", "0", "1"),
        ("id->di, d->i", "ii", "id"),
    ],
)
def test_an_ordinary_level_without_a_chain_raises_no_doubt(form, rules, start, goal):
    level, warnings = read(FORMS[form](rules, start, goal))
    assert isinstance(level, Level) and not warnings


@needs_shared
@pytest.mark.parametrize("name", ["edits", "small", "classic", "outside", "patterns", "drafts"])
def test_no_shared_level_raises_a_doubt(name):
    for case in shared_cases(name):
        level, warnings = read(json.dumps(case))
        assert isinstance(level, Level) and not warnings, case
        assert read(level_to_text(level)) == (level, [])


def test_a_level_with_a_chain_as_it_is_read_is_solved_with_a_warning():
    finished = run("solve", "--rules", "a.b->ba, a->b", "--start", "a" * 30, "--goal", "b" * 30)
    assert finished.returncode == 0 and finished.stderr.startswith('warning: --rules:1:2: "."')


def test_a_refutation_that_takes_the_solver_is_refused_too():
    text = "rules: a->aab|b, a->aaa, aaa->a\nstart: a\ngoal: aa\n"
    level, warnings = read(text)
    assert warnings == ["doubtful-sign"]
    with pytest.raises(LevelError, match="nothing takes it"):
        chainproof.solve(level, jobs=1)
    other = "\nrules: a->b\nstart: a\ngoal: b\n"
    for options in [], ["--engine", "search", "--max-steps", 2]:
        finished = run("solve", "-", "--json", "--jobs", 1, *options, stdin=text + other)
        refused, solved = json_lines(finished)
        assert (finished.returncode, refused["cause"]["sign"], solved["steps"]) == (2, "|", 1)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("4 3\nxy x\nzz y\nyx z\n", "sizes-line"),
        ("2 10\n0011 1\n01 1\n11 0\n", "sizes-line"),
        ("2 abb\nab b\nbb a\n", "sizes-line"),
        ("abab ε\nab ε\nb a\n", "doubtful-word"),
        ("T => 0T1\nT => 01\n\n0011\n", "no-advent-start"),
        ("e => aeb\ne => eps\n\nab\n", "doubtful-word"),
        ("rules:\n+ -> -\n- -> f\nstart: ++\ngoal: ff\n", "doubtful-sign"),
        ("rules:\n●○->○●\nstart: ●○\ngoal: ○●\n", "doubtful-sign"),
        ("rules: ■□->□■\nstart:\n■□\ngoal: □■\n", "doubtful-sign"),
        ("S ab\nS aSb|ab\nb c\n", "doubtful-word"),
        ("rules:\n• -> a\nstart: •\ngoal: a\n", "doubtful-sign"),
        ('rules:\n- "S->aSb|ab"\nstart: S\ngoal: ab\n', "doubtful-sign"),
        ("rules: aa->b\nstart: a^4\ngoal: b^2\n", "doubtful-sign"),
    ],
)
def test_what_a_format_assumes_is_doubted_in_files_and_in_the_editor(text, code):
    assert read(text)[0].cause.code == code
    assert Document.open(text.encode(), "level").readings()[0].problems[0].cause.code == code


def test_digits_may_be_the_letters_of_a_contest():
    level, warnings = read("10 1\n0 1\n1 00\n")
    assert (level.start, warnings) == ("10", [])


@pytest.mark.parametrize(
    "text",
    [
        *(form("⬜->⬛, ⬜\ufe0f<=>⬛", "⬜\ufe0f⬜", "⬛\ufe0e⬛") for form in FORMS.values()),
        FORMS["json"]("⬜->⬛", "⬜\ufe0f⬜\ufe0f", "⬛⬛"),
        '{"rules": ["⬜\ufe0f→⬛"], "start": "⬜\ufe0f⬜", "goal": "⬛⬛", "format_version": 1}',
        "rules: ⬜\ufe0f->⬛\ufe0f\nstart: ⬜⬜\ngoal pattern: ⬛\ufe0f{2}\n",
    ],
)
def test_a_variation_selector_is_no_letter(text):
    level, warnings = read(text)
    assert (level.letters(), level.start, warnings) == (["⬛", "⬜"], "⬜⬜", [])
    assert chainproof.check(level, "⬜\ufe0f⬜\ufe0f → ⬛\ufe0f⬜ → ⬛⬛", timeout=0).correct


def test_a_quoted_variation_selector_is_a_letter():
    level = make_level('"\ufe0f"→a', "b\ufe0f", "ba")
    for to in "text", "jsonl", "csv":
        assert read("".join(write_levels([level], to))) == (level, [])


@pytest.mark.parametrize("engine", ["auto", "search", "sat"])
def test_a_reason_gives_the_plainest_cause_first(engine):
    level = make_level("xI→xIU, Mx→Mxx, III→U, UU→", "MI", "MU")
    cause = chainproof.solve(level, engine=engine, jobs=1).cause
    assert (cause.code, cause.values["hint"].values["letters"]) == ("start-is-stuck", ["x"])
    assert "no rule can fire" in cause and "x is a letter that never appears" in cause
