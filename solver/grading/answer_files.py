"""Answer files: one reply, or named replies to be matched with the levels of a set."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.decoding import MAX_BYTES, decode
from chainproof.puzzles.formats.json_values import Value, looks_like_json, read_document, read_lines
from chainproof.puzzles.formats.objects import name_in
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.sources import files_in, open_source
from chainproof.puzzles.formats.streams import lines_or_text
from chainproof.puzzles.formats.xsb import former_names
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose, excerpt
from chainproof.solver.grading.extraction.structured import ANSWER_KEYS


@dataclass(frozen=True, slots=True)
class Reply:
    name: str
    text: str
    place: Place


def read_reply(file: str) -> str:
    """The text of a file, or of standard input for `-`. Raises LevelError."""
    with open_source(file) as stream:
        return decode(stream.read(MAX_BYTES + 1), file)


def read_replies(source: str) -> Iterator[Reply | LevelError]:
    """The named replies of a JSON Lines file, or of a folder with a file for each."""
    if not os.path.isdir(source):
        with open_source(source) as stream:
            content = lines_or_text(stream, source)
            if not isinstance(content, str):
                yield from map(_reply, read_lines(content, source))
            elif looks_like_json(content) or not content.strip() or '\n{"' in content:
                yield from map(_reply, read_document(content, source))
            else:
                raise LevelError(Cause("answers-not-json"), Place(source, 1))
        return
    for file in files_in(source):
        try:
            yield file if isinstance(file, LevelError) else _reply_in_folder(file, source)
        except LevelError as error:
            yield error


def pair_up(
    levels: Sequence[Level | LevelError], answer_file: str
) -> Iterator[tuple[Level, str] | LevelError]:
    """Each level with its reply, which is blank if it has none; then the replies' own errors."""
    try:
        if len(levels) > 1 or os.path.isdir(answer_file):
            yield from _match_by_name(levels, list(read_replies(answer_file)))
        elif isinstance(levels[0], LevelError):
            yield levels[0]
        else:
            yield _only_pair(levels[0], answer_file)
    except LevelError as error:
        yield error


def _match_by_name(
    levels: Sequence[Level | LevelError], entries: list[Reply | LevelError]
) -> Iterator[tuple[Level, str] | LevelError]:
    renamed = former_names(level for level in levels if isinstance(level, Level))
    entries = [
        replace(e, name=renamed.get(e.name, e.name)) if isinstance(e, Reply) else e for e in entries
    ]
    replies: dict[str, list[Reply]] = {}
    for entry in entries:
        if isinstance(entry, Reply):
            replies.setdefault(compose(entry.name), []).append(entry)
    names = Counter(compose(level.name) for level in levels)
    for level in levels:
        if isinstance(level, LevelError):
            yield level
        elif names[compose(level.name)] > 1:
            yield LevelError(Cause("repeated-name", name=excerpt(level.name)), name=level.name)
        else:
            yield _pair(level, replies.get(compose(level.name), []))
    if len(levels) == 1:
        return  # One level of a set is being checked: the other files are not its concern.
    for entry in entries:
        if isinstance(entry, LevelError):
            yield entry
        elif compose(entry.name) not in names:
            yield LevelError(
                Cause("no-such-level", name=excerpt(entry.name)), entry.place, entry.name
            )


def _only_pair(level: Level, file: str) -> tuple[Level, str] | LevelError:
    """Any reply will do, whatever name it carries; of a set of replies, the level's own."""
    text = read_reply(file)
    replies = _named_replies(text, file)
    if not replies:
        return level, text
    if len(replies) == 1:
        return level, replies[0].text
    if own := [reply for reply in replies if compose(reply.name) == compose(level.name)]:
        return _pair(level, own)
    return LevelError(Cause("no-such-answer", name=excerpt(level.name)), Place(file), level.name)


def _pair(level: Level, replies: list[Reply]) -> tuple[Level, str] | LevelError:
    if len(replies) > 1:
        cause = Cause("second-answer", name=excerpt(level.name), first=str(replies[0].place))
        return LevelError(cause, replies[1].place, level.name)
    return level, replies[0].text if replies else ""


def _reply_in_folder(file: str, folder: str) -> Reply:
    text = read_reply(file)
    if len(replies := _named_replies(text, file)) == 1:
        return replies[0]
    return Reply(Origin.of(file, folder).stem, text, Place(file))


def _named_replies(text: str, file: str) -> list[Reply]:
    """None, unless the text is JSON with a name: a reply may also just begin like JSON."""
    values = read_document(text, file) if looks_like_json(text) else []
    return [entry for entry in map(_reply, values) if isinstance(entry, Reply)]


def _reply(value: Value | LevelError) -> Reply | LevelError:
    if isinstance(value, LevelError):
        return value
    if not isinstance(value.data, dict):
        return LevelError(Cause("answer-not-an-object"), value.place)
    data = {key.strip().lower(): item for key, item in value.data.items()}
    name = name_in(data, "name") or name_in(data, "problem_id") or name_in(data, "id")
    if not name:
        return LevelError(Cause("answer-lacks-key", key="name"), value.place)
    if isinstance(data.get("answer"), str):
        return Reply(name, data["answer"], value.place)
    if not data.keys() & {*ANSWER_KEYS, "verdict", "error"}:
        return LevelError(Cause("answer-lacks-key", key="answer"), value.place, name)
    try:
        return Reply(name, json.dumps(data), value.place)
    except (ValueError, RecursionError):
        return LevelError(Cause("answer-too-large"), value.place, name)
