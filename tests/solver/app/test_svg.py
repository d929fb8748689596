from xml.etree import ElementTree

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.portfolio.solve import solve_level
from chainproof.svg import PALETTE, assign_looks, draw_chain
from tests.support import make_level


def texts(level):
    picture = ElementTree.fromstring(draw_chain(level, solve_level(level, Budget())))
    return [node.text for node in picture.iter("{http://www.w3.org/2000/svg}text")]


def test_each_row_shows_its_rule_and_its_letters():
    shown = texts(make_level("ab→[1], ⇔", "bac", "c", name="x"))
    assert shown[0] == "x: 2 moves, proved shortest"
    assert shown[2:] == [*"0bac", *"1⇔cab", *"2ab→ε", "[1]", "c"]


def test_markup_and_control_characters_stay_text():
    shown = texts(Level((Rule(Kind.REWRITE, "<", "&"),), "<\x00", "&\x00", name="<b>\x1b"))
    assert shown[0].startswith("<b>\ufffd")
    assert shown[-2:] == ["&", "00"]


def test_without_a_chain_the_start_and_the_goal_are_drawn():
    shown = texts(make_level("a→b", "a", "c", name="x"))
    assert (shown[0], shown[2:]) == ("x: unsolvable", [*"0a…c"])


def test_sixteen_letters_all_look_different_and_a_to_h_never_change():
    looks = assign_looks("bdz_@$()0123あいうえ")
    assert sorted(looks.values()) == list(range(2 * len(PALETTE)))
    assert (looks["b"], looks["d"]) == (1, 3)
