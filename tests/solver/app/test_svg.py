from dataclasses import replace
from xml.etree import ElementTree

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.solve import solve_level, solve_with
from chainproof.solver.provers.automata.machines import Counters, matching, shortest_strings
from chainproof.svg import PALETTE, assign_looks, draw_automaton, draw_chain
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


def automaton_picture(level):
    result = solve_with([TECHNIQUES["saturation"]], level, Budget(timeout=300, jobs=1))
    return ElementTree.fromstring(draw_automaton(level, result))


def test_an_automaton_is_drawn_with_the_shortest_strings_on_both_sides():
    picture = automaton_picture(make_level("a→aa, aa→a, b→bb, bb→b", "ab", "ba"))
    shown = "".join(node.text for node in picture.iter("{http://www.w3.org/2000/svg}text"))
    held, excluded = shown.split("that it holds:")[1].split(
        "The shortest strings that it excludes:"
    )
    assert "ab" in held
    assert "ba" in excluded
    assert any(path.get("marker-end") for path in picture.iter("{http://www.w3.org/2000/svg}path"))


def test_the_shortest_strings_of_a_large_automaton_come_in_order():
    machine = matching("ab", "a{40}b*|ba")
    assert shortest_strings(machine, 1, 3) == ["ba", "a" * 40, "a" * 40 + "b"]
    assert shortest_strings(machine, 0, 6) == ["", "a", "b", "aa", "ab", "bb"]


def test_a_large_automaton_is_drawn_as_a_table():
    level = make_level("b→bb", "a" * 30, "a")
    result = solve_level(level, Budget())
    evidence = matching("ab", "a{30}").as_evidence(True, Counters(level))
    picture = draw_automaton(level, replace(result, evidence=evidence))
    assert (picture.count("<circle"), picture.count("marker-end")) == (32, 0)
