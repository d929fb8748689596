"""Drops a model's reasoning from its reply. Both readers see only what is left."""

import re
from collections.abc import Iterator

_TAGS = (
    *("thought", "thoughts", "reason", "reasoning", "analysis", "reflection", "inner_monologue"),
    *("scratchpad", "scratch_pad", "seed:think", "mm:think"),
)
_BRACKETS = ("<", ">"), ("<|", "|>"), ("[", "]"), ("◁", "▷")
# What opens reasoning, and what closes it, in any case. A marker that maps to "" is only dropped.
MARKERS = {
    **{f"<{tag}>": f"</{tag}>" for tag in _TAGS},
    **{f"{a}{tag}{z}": f"{a}/{tag}{z}" for tag in ("think", "thinking") for a, z in _BRACKETS},
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
    "<|channel|>commentary": "<|channel|>final<|message|>",
    **dict.fromkeys(("<|return|>", "<|end|>", "<|im_end|>", "<|endoftext|>", "<|eot_id|>"), ""),
    **dict.fromkeys(("</s>", "<end_of_turn>", "<seed:eos>", "<｜end▁of▁sentence｜>"), ""),
}
# Harmony's channels, where the special tokens between the words were left out.
_GLUED_OPENING, _GLUED_CLOSING = re.compile(r"\s*+analysis[^\s:]"), "assistantfinal"
_ALL = sorted({*MARKERS, *MARKERS.values()} - {""})
_BY_SIGN = {
    sign: re.compile(
        # The look ahead turns "x < y" and "[0, 1]" away before any marker is tried.
        rf"\{sign}(?=[A-Za-z/|｜])(?ai:{'|'.join(re.escape(m[1:]) for m in _ALL if m[0] == sign)})"
    )
    for sign in sorted({marker[0] for marker in _ALL})
}
_WINDOW, _LONGEST = 2000, max(map(len, _ALL))


def without_reasoning(reply: str) -> str:
    """The reply as its reader sees it. Nothing, if its reasoning never ends."""
    for sign in _BY_SIGN:
        if sign in reply and (sign != "[" or _may_have_square_marker(reply)):
            reply = _outside(reply, _markers(reply, sign))
    _, closing, said = reply.rpartition(_GLUED_CLOSING)
    return said if closing or not _GLUED_OPENING.match(said) else ""


def _may_have_square_marker(reply: str) -> bool:
    """Limits and lists make "[" too common to look at each, so a rarer sign must show as well.

    That passes over only a marker in lower case that neither begins the reply nor is closed.
    """
    if "/" in reply and "[/" in reply:
        return True
    return ("K" in reply and "[THINK" in reply) or reply[:40].lstrip().lower().startswith("[think")


def _outside(reply: str, markers: Iterator[re.Match[str]]) -> str:
    pieces: list[str] = []
    start, awaited = 0, ""
    for found in markers:
        marker = found[0].lower()
        if awaited:
            awaited = "" if marker == awaited else awaited
        elif marker in MARKERS:
            pieces.append(reply[start : found.start()])
            awaited = MARKERS[marker]
        else:  # A chat template opened the reasoning, before the reply began.
            pieces = []
        start = found.end()
    return "" if awaited else "\n".join([*pieces, reply[start:]])


def _markers(reply: str, sign: str) -> Iterator[re.Match[str]]:
    """The pattern looks only near its sign, as `find` skips text some fifteen times as fast."""
    at = reply.find(sign)
    while at >= 0:
        if found := _BY_SIGN[sign].search(reply, at, at + _WINDOW + _LONGEST):
            yield found
        at = reply.find(sign, found.end() if found else at + _WINDOW)
