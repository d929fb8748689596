"""The sentence of every cause. A code and the names of its values never change; the words may.

Beside Python's own formats, `{n:move}` counts a noun; `{xs:and}`, `{xs:or}` and `{xs:all}` write a
list; `{n:MiB}` a size; `{xs:sum}` a weighted count; `{x:aside}` puts any value in brackets;
`{x:term}` translates an English word; and `{x:a=this|b=that}` chooses by the value.
"""

from . import files, packs, play, regular, stops, tasks, verdicts

SENTENCES = {
    code: sentence
    for part in (verdicts, stops, files, tasks, packs, play, regular)
    for code, sentence in part.SENTENCES.items()
}
PHRASES = {
    "limits": "within the limit{many:True=s|False=} of {limits:and}, {text}",
    "hint": ". Note: {}",
    "aside": " ({})",
    "start": "(1 if it starts with {})",
    "end": "(1 if it ends in {})",
    "more": "{:,} more",
    "nothing": "nothing",
    "and": " and ",
    "or": " or ",
    "comma": ", ",
    "semicolon": "; ",
    "full stop": ".",
}
