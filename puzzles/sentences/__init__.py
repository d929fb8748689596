"""The sentence of every cause. A code and the names of its values never change; the words may.

Beside Python's own formats, `{n:move}` counts a noun; `{xs:and}`, `{xs:or}` and `{xs:all}` write a
list; `{n:MiB}` a size; `{xs:sum}` a weighted count; `{x:aside}` puts any value in brackets; and
`{x:a=this|b=that}` chooses by the value.
"""

from . import files, packs, play, regular, stops, tasks, verdicts

SENTENCES = {
    code: sentence
    for part in (verdicts, stops, files, tasks, packs, play, regular)
    for code, sentence in part.SENTENCES.items()
}
