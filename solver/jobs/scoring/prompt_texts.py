"""The sentences of the prompts, in each language."""

from dataclasses import dataclass
from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    JAPANESE = "ja"


class AnswerFormat(StrEnum):
    LINE = "line"
    TAGS = "tags"
    BOXED = "boxed"


@dataclass(frozen=True, slots=True)
class PromptTexts:
    """`{line}` stands for one of `last_lines`, and `{none}` for the answer that there is none."""

    opening: str
    anywhere: str
    leftmost: str
    empty: str
    quoted: str
    patterns: str
    limits: str
    reversal: str
    swap: str
    chain_wanted: str
    corridor: str
    lurd_wanted: str
    example: str
    problem: str
    answer: str
    no_solution: str
    last_lines: dict[AnswerFormat, str]


PROMPT_TEXTS = {
    Language.ENGLISH: PromptTexts(
        opening=(
            "Turn the start string into the goal string, one move at a time. A move uses one rule "
            "once. Rules may be used in any order, and some may not be needed."
        ),
        anywhere=(
            "A rule such as ab→c replaces one occurrence of ab with c. You choose the occurrence; "
            "the others stay as they are."
        ),
        leftmost=(
            "A rule such as ab→c replaces the leftmost occurrence of ab with c, and no other."
        ),
        empty="ε stands for the empty string, so a→ε deletes an a and ε→a inserts one.",
        quoted="Double quotes enclose a string, with JSON's escapes. They are not part of it.",
        patterns=(
            "A pattern is a regular expression that must match a whole string. With a start "
            "pattern, begin on any string that matches it. With a goal pattern, any string that "
            "matches it is a goal. Strings have only these letters: {}"
        ),
        limits=(
            "A rule followed by [n] may be used at most n times in all. "
            "Other rules may be used any number of times."
        ),
        reversal="The rule ⇔ on its own reverses the whole string.",
        swap="A rule such as a⇔b turns every a into b and every b into a, all in one move.",
        chain_wanted=(
            "End your reply with one line that {line} lists every string from "
            "the start to the goal, joined by →, with none left out. Any valid chain is correct; "
            'make it as short as you can. If there is no chain, end with "{none}".'
        ),
        corridor=(
            "This is a Sokoban board: # is a wall, @ the player, $ the box, . the target, and a "
            "space is floor (+ is the player on the target, * the box on the target). A move takes "
            "the player one cell left, up, right or down. Moving into the box pushes it one cell "
            "on. Nothing can enter a wall, and the box cannot be pulled. Put the box on the target."
        ),
        lurd_wanted=(
            "End your reply with one line that {line} has one letter for each "
            "move: L (left), U (up), R (right) or D (down), in either case. Write every move out, "
            "without repeat counts, and use as few as you can. If the box cannot reach the target, "
            'end with "{none}".'
        ),
        example="(Example {})",
        problem="(Problem)",
        answer="Answer: ",
        no_solution="no solution",
        last_lines={
            AnswerFormat.LINE: 'begins with "Answer:" and',
            AnswerFormat.TAGS: "stands between <answer> and </answer> and",
            AnswerFormat.BOXED: "stands inside \\boxed{} and",
        },
    ),
    Language.JAPANESE: PromptTexts(
        opening=(
            "変換規則を1手に1つずつ使って、元文字列を目的文字列に書き換えてください。"
            "規則を使う順番は自由で、使わずに終わる規則もありえます。"
        ),
        anywhere=(
            "ab→c のような規則は、文字列の中の ab を1か所だけ c に置き換えます。"
            "場所は自分で選べ、ほかの ab はそのまま残ります。"
        ),
        leftmost="ab→c のような規則は、いちばん左にある ab だけを c に置き換えます。",
        empty="ε は空の文字列です。a→ε は a を1つ消し、ε→a は a を1つ挿入します。",
        quoted="二重引用符は文字列を囲む記号で、中身には入りません。エスケープはJSONと同じです。",
        patterns=(
            "パターンは文字列全体に一致する正規表現です。元パターンがあれば一致する好きな"
            "文字列から始めてよく、目的パターンがあれば一致するどの文字列で終えても構いません。"
            "文字列に使える文字は次のものだけです：{}"
        ),
        limits="末尾に [n] が付いた規則は合計 n 回まで、ほかの規則は何回でも使えます。",
        reversal="単独の ⇔ は、文字列全体の並びを逆順にします。",
        swap="a⇔b のような規則は、a と b を1手ですべて入れ替えます。",
        chain_wanted=(
            "回答の最後に{line}行を置き、元文字列から目的文字列までの文字列を、"
            "1つも飛ばさずに → でつないで書いてください。規則どおりの手順ならどれも正解ですが、"
            "できるだけ短くしてください。手順が存在しないときは「{none}」と書いてください。"
        ),
        corridor=(
            "倉庫番の盤面です。# は壁、@ はプレイヤー、$ は箱、. は目標のマス、空白は床です"
            "（+ は目標の上のプレイヤー、* は目標の上の箱）。プレイヤーは1手で上下左右に1マス動き、"
            "箱のあるマスへ動くと箱を1マス先へ押します。壁には入れず、箱を引くこともできません。"
            "箱を目標のマスに載せてください。"
        ),
        lurd_wanted=(
            "回答の最後に{line}行を置き、1手につき1文字、L（左）、U（上）、R（右）、"
            "D（下）で書いてください。大文字と小文字は区別しません。回数で略さずに全部の手を並べ、"
            "できるだけ短くしてください。箱を目標に運べないときは「{none}」と書いてください。"
        ),
        example="（例{}）",
        problem="（問題）",
        answer="答え：",
        no_solution="解なし",
        last_lines={
            AnswerFormat.LINE: "「答え：」で始まる",
            AnswerFormat.TAGS: " <answer> と </answer> で囲んだ",
            AnswerFormat.BOXED: " \\boxed{} で囲んだ",
        },
    ),
}
