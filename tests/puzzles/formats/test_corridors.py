import pytest

import chainproof
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.corridor import as_corridor
from chainproof.puzzles.formats.objects import level_from_object, level_to_object
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.xsb import looks_like_xsb, lurd, read_xsb, write_xsb
from tests.support import json_lines, make_level, run


def board(cells, vertical=False):
    rows = ["#" * (len(cells) + 2), f"#{cells}#", "#" * (len(cells) + 2)]
    return "".join("".join(row) + "\n" for row in (zip(*rows, strict=True) if vertical else rows))


def rotations(length):
    cells = "@$" + " " * (length - 1) + "."
    boards = board(cells), board(cells, True), board(cells[::-1]), board(cells[::-1], True)
    return dict(zip("RDLU", boards, strict=True))


def read_one(text):
    (entry,) = read_xsb(text, Origin.of("boards.xsb"))
    return entry


EIGHTY = [(n, way, text) for n in range(5, 101, 5) for way, text in rotations(n).items()]


def test_all_eighty_boards_get_a_proved_shortest_lurd_string():
    for length, way, text in EIGHTY:
        level = chainproof.parse(text)
        result = chainproof.solve(level, engine="search", jobs=1, timeout=300)
        assert (result.verdict, lurd(level, result.chain)) == ("shortest", way * length)


def test_generate_makes_those_eighty_boards():
    made = run("generate", "--family", "corridor", "--steps", "5..100", "--count", 80, "--jobs", 1)
    written = [write_xsb(level_from_object(task)) for task in json_lines(made)]
    assert [text.partition("\n")[2] for text in written] == [text for _, _, text in EIGHTY]


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("cells", ["@$.", " @  $ . ", ". $ @", "+$ ", "@ *", ".@$ ", " .@ $"])
def test_a_board_survives_a_level_set_and_back(cells, vertical):
    text = f"; one\n{board(cells, vertical)}"
    assert looks_like_xsb(text)
    assert write_xsb(level_from_object(level_to_object(read_one(text)))) == text


@pytest.mark.parametrize(
    ("cells", "moves"), [("@  $ .", "rrRR"), ("@ *", ""), (".@$ ", None), (" + $ ", None)]
)
def test_walks_are_small_letters_and_a_box_is_never_pulled(cells, moves):
    level = read_one(board(cells))
    result = chainproof.solve(level, engine="search")
    assert result.verdict == ("unsolvable" if moves is None else "shortest")
    assert moves is None or lurd(level, result.chain) == moves


def test_a_collection_keeps_its_titles_and_one_bad_board_spoils_no_other():
    text = f"My boards\n\n; first\n{board('@$.')}\n{board('@$$..')}\n{board('@$-_.')}Title: last\n"
    first, bad, last = read_xsb(text.replace("\n", "  \r\n"), Origin.of("set.xsb"))
    assert (first.name, bad.name, last.name) == ("first", "set:2", "last")
    assert str(bad) == "set.xsb:9:4: a corridor has exactly one box, and this board has 2."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#####\n#@$.#\n#   #\n#####", "only a corridor"),
        ("#####\n#@$.#\n## ##", "3:3: the wall is open"),
        (board("@$#."), "2:5: a wall parts"),
        (board("@$x."), "2:4: 'x' is not an XSB sign"),
        (board(" $."), "exactly one player"),
        ("no board here", "no Sokoban board"),
    ],
)
def test_a_board_that_is_no_corridor_is_refused_with_its_place(text, cause):
    assert cause in str(read_one(text))


def test_only_sokobans_own_rules_make_a_corridor():
    assert as_corridor(make_level("_@→@_, @$_→_@$, @_→_@", "@$__", "__@$"))
    for level in (
        make_level("@$_→_@$[1], @_→_@, _@→@_", "@$__", "__@$"),
        make_level("@$_→_@$, @_→_@, _@→@_", "@$__", "@__$"),
        make_level("a→b", "a", "b"),
    ):
        assert lurd(level, [level.start]) is None
        with pytest.raises(LevelError, match="not a one-box corridor"):
            write_xsb(level)
