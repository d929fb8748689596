"""Writes the rows of every CSV and TSV file, so that a spreadsheet leaves their text as it is."""

import re
from collections.abc import Iterable

from chainproof.puzzles.escaping import to_json

# Without it, Excel reads UTF-8 as the system's own encoding.
BYTE_ORDER_MARK = "\ufeff"

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_TRUTH_OR_ERROR = re.compile(
    r"true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|(?:on)?waar|истина|ложь"
    r"|#[a-z/0]++[!?]?|\.++",
    re.IGNORECASE,
)
# All that stands beside the digits of a number, a price, a date or a time, in the main locales.
_NUMBER_PARTS = re.compile(
    r"(?>[-+\d\s.,:/()%'$¢-¥₠-⃀％．，：／（）＋－＄￥]|[年月日時分秒円〇一二三四五六七八九十百千万]"
    r"|令和|平成|昭和|大正|明治|(?:[ap]m?|[etzrhsm]|kr|usd|eur|chf)(?![^\W\d])"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mrz|mai|okt|dez|ene|abr|ago|dic|fév"
    r"|avr|jui|aoû|déc|mon|tue|wed|thu|fri|sat|sun)[^\W\d]{0,7}+)++",
    re.IGNORECASE,
)
# Spreadsheets part cells at any of these, whichever the file uses.
_NEEDS_QUOTES = re.compile(r'["\r\n\t;]|,(?! )')


def is_formula(cell: str) -> bool:
    return cell.startswith(_FORMULA_SIGNS)


def is_text(cell: str) -> bool:
    """Whether no spreadsheet takes it for a formula, a truth value, a number or a date."""
    if is_formula(cell) or cell.startswith("'") or _TRUTH_OR_ERROR.fullmatch(cell):
        return False
    return not (re.search(r"\d", cell) and _NUMBER_PARTS.fullmatch(cell))


def as_cell(string: str, written: str | None = None) -> str:
    """`string` as it is `written`, if that begins with a letter and stays text; else in quotes."""
    written = string if written is None else written
    return written if written[:1].isalpha() and is_text(written) else to_json(string)


def quoted(cell: str, delimiter: str) -> str:
    """The module `csv` cannot be told to quote at other delimiters than its own."""
    is_plain = delimiter not in cell and not _NEEDS_QUOTES.search(cell)
    return cell if is_plain else '"' + cell.replace('"', '""') + '"'


def write_row(cells: Iterable[object], delimiter: str = ",") -> str:
    return delimiter.join(quoted("" if c is None else str(c), delimiter) for c in cells) + "\n"
