"""Answer files: one reply, or named replies to be matched with the levels of a set."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.folders import files_in
from chainproof.puzzles.formats.decoding import MAX_BYTES, REPLY_CONTROLS, decode
from chainproof.puzzles.formats.json_values import Value, looks_like_json, read_document, read_lines
from chainproof.puzzles.formats.objects import name_in
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.sources import open_source
from chainproof.puzzles.formats.streams import lines_or_text
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose, excerpt
from chainproof.solver.grading.extraction.structured import ANSWER_KEYS
from chainproof.solver.runtime.upgrading import upgrader


@dataclass(frozen=True, slots=True)
class Reply:
    name: str
    text: str
    place: Place
    model: str = ""
    sample: int | str | None = None
    line: str = ""  # Its whole line as JSON, unless the text stood under "answer".


def read_reply(file: str) -> str:
    """The text of a file, or of standard input for `-`. Raises LevelError."""
    with open_source(file) as stream:
        return decode(stream.read(MAX_BYTES + 1), file, controls=REPLY_CONTROLS)


def read_replies(source: str) -> Iterator[Reply | LevelError]:
    """The named replies of a JSON Lines file, or of a folder with a file for each."""
    if not os.path.isdir(source):
        with open_source(source) as stream:
            content = lines_or_text(stream, source, controls=REPLY_CONTROLS)
            if not isinstance(content, str):
                yield from map(reply_in, read_lines(content, source))
            elif looks_like_json(content) or not content.strip() or '\n{"' in content:
                yield from map(reply_in, read_document(content, source))
            else:
                raise LevelError(Cause("answers-not-json"), Place(source, 1))
        return
    for file in files_in(source):
        try:
            yield file if isinstance(file, LevelError) else _reply_in_folder(file, source)
        except LevelError as error:
            yield error


def replies_to(levels: Sequence[Level | LevelError], source: str) -> list[Reply | LevelError]:
    """The replies in a file or a folder, each under its level's own name. Raises LevelError."""
    if len(levels) == 1 and isinstance(levels[0], LevelError):
        return []
    if len(levels) > 1 or os.path.isdir(source):
        found = list(under_own_names(levels, read_replies(source)))
        # Where one level of a set is being checked, the other files are not its concern.
        return [entry for entry in found if len(levels) > 1 or isinstance(entry, Reply)]
    name, text = levels[0].name, read_reply(source)
    entries = _entries_in(text, source)
    replies = [entry for entry in entries if isinstance(entry, Reply)]
    if len(replies) < 2:  # Any reply will do, whatever name it carries.
        return [replace(replies[0], name=name) if replies else Reply(name, text, Place(source))]
    if own := [replace(r, name=name) for r in replies if compose(r.name) == compose(name)]:
        return [*own, *(e for e in entries if isinstance(e, LevelError) and len(own) > 1)]
    raise LevelError(Cause("no-such-answer", name=excerpt(name)), Place(source), name)


def under_own_names(
    levels: Sequence[Level | LevelError], entries: Iterable[Reply | LevelError]
) -> Iterator[Reply | LevelError]:
    """Each reply with its name spelled as its level spells it. One without a level is an error."""
    names, upgrade = {compose(level.name): level.name for level in levels}, upgrader(levels)
    for entry in entries:
        if isinstance(entry, LevelError):
            yield entry
        elif name := names.get(compose(upgrade({"name": entry.name})["name"])):
            yield replace(entry, name=name)
        else:
            cause = Cause("no-such-level", name=excerpt(entry.name))
            yield LevelError(cause, entry.place, entry.name)


def only_reply(replies: Sequence[Reply]) -> Reply | LevelError:
    """The one of these replies, which answer the same question."""
    if len(replies) == 1:
        return replies[0]
    cause = Cause("second-answer", name=excerpt(replies[0].name), first=str(replies[0].place))
    return LevelError(cause, replies[1].place, replies[0].name)


def pair_up(
    levels: Sequence[Level | LevelError], answer_file: str
) -> Iterator[tuple[Level, str] | LevelError]:
    """Each level with its reply, which is blank if it has none; then the replies' own errors."""
    try:
        entries = replies_to(levels, answer_file)
    except LevelError as error:
        yield error
        return
    replies: dict[str, list[Reply]] = {}
    for entry in entries:
        if isinstance(entry, Reply):
            replies.setdefault(entry.name, []).append(entry)
    names = Counter(compose(level.name) for level in levels)
    for level in levels:
        if isinstance(level, LevelError):
            yield level
        elif names[compose(level.name)] > 1:
            yield LevelError(Cause("repeated-name", name=excerpt(level.name)), name=level.name)
        elif level.name not in replies:
            yield level, ""
        else:
            reply = only_reply(replies[level.name])
            yield reply if isinstance(reply, LevelError) else (level, reply.text)
    yield from (entry for entry in entries if isinstance(entry, LevelError))


def _reply_in_folder(file: str, folder: str) -> Reply:
    text = read_reply(file)
    replies = [entry for entry in _entries_in(text, file) if isinstance(entry, Reply)]
    if len(replies) == 1:
        return replies[0]
    return Reply(Origin.of(file, folder).stem, text, Place(file))


def _entries_in(text: str, file: str) -> list[Reply | LevelError]:
    """No replies, unless the text is JSON with a name: a reply may also just begin like JSON."""
    return list(map(reply_in, read_document(text, file))) if looks_like_json(text) else []


def reply_in(value: Value | LevelError) -> Reply | LevelError:
    """The reply that one line of an answer file holds."""
    if isinstance(value, LevelError):
        return value
    if not isinstance(value.data, Mapping):
        return LevelError(Cause("answer-not-an-object"), value.place)
    data = {str(key).strip().lower(): item for key, item in value.data.items()}
    name = name_in(data, "name") or name_in(data, "problem_id") or name_in(data, "id")
    if not name:
        return LevelError(Cause("answer-lacks-key", key="name"), value.place)
    for key in "model", "sample":
        if data.get(key) not in (None, "") and not name_in(data, key):
            return LevelError(Cause("bad-answer-label", key=key), value.place, name)
    reply = Reply(name, "", value.place, name_in(data, "model"), _sample(name_in(data, "sample")))
    if isinstance(data.get("answer"), str):
        return replace(reply, text=data["answer"])
    if not data.keys() & {*ANSWER_KEYS, "verdict", "solvable", "error"}:
        return LevelError(Cause("answer-lacks-key", key="answer"), value.place, name)
    try:
        line = json.dumps(data, default=str)
    except (ValueError, RecursionError):
        return LevelError(Cause("answer-too-large"), value.place, name)
    given = next(filter(None, map(data.get, ANSWER_KEYS)), None)
    return replace(reply, text=given if isinstance(given, str) else line, line=line)


def _sample(label: str) -> int | str | None:
    """1, 1.0 and "1" are one sample, as a data frame may write any of them."""
    number = re.fullmatch(r"(0|[1-9][0-9]{0,17})(?:\.0)?", label)
    return int(number[1]) if number else label or None
