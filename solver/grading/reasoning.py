"""Drops a model's reasoning, and all that follows its turn. Both readers see only what is left."""

import re

_TAGS = (
    *("thought", "thoughts", "reason", "reasoning", "analysis", "reflection", "inner_monologue"),
    *("scratchpad", "scratch_pad", "seed:think", "mm:think"),
)
_BRACKETS = ("<", ">"), ("<|", "|>"), ("[", "]"), ("◁", "▷")
_FINAL_CHANNEL = "<|channel|>final<|message|>"
# What opens reasoning, and what closes it, in any case.
MARKERS = {
    **{f"<{tag}>": f"</{tag}>" for tag in _TAGS},
    **{f"{a}{tag}{z}": f"{a}/{tag}{z}" for tag in ("think", "thinking") for a, z in _BRACKETS},
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|inner_prefix|>": "<|inner_suffix|>",
    "<|content_thinking|>": "<|content_text|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": _FINAL_CHANNEL,
    "<|channel|>commentary": _FINAL_CHANNEL,
}
_CLOSINGS = (*MARKERS.values(), f"<|end|><|start|>assistant{_FINAL_CHANNEL}", "<|eom|>")
_END = (
    r"</s>|<turn\|>|\[(?:eos|\|endofturn\|)\]|<[|｜]?(?:\w+:)?(?:eos|eot|eom|pad|im_end|return"
    r"|end(?:[_▁]?of|_response|_message|(?=\|)))[\w▁]*+[|｜]?>"
)
_TURN = (
    r"(?:<\|(?:im_start|start|start_header_id|start_of_role)\|>|<start_of_turn>|<\|turn>) ?\w*+"
    r"(?: to=\w++)?|<[|｜](?:user|assistant|system|observation|start_of_turn_token)[|｜]>|\[inst\]"
)
_TOKEN = re.compile(
    # The look ahead turns "x < y" and "[0, 1]" away before any token is tried.
    r"(?=[<\[◁][A-Za-z/|｜])(?ai:"
    rf"(?P<closing>{'|'.join(map(re.escape, _CLOSINGS))})"
    rf"|(?P<opening>{'|'.join(map(re.escape, MARKERS))})"
    rf"|(?P<end>{_END})|(?P<turn>{_TURN})|<\|\w++\|>|<bos>)"
)
_SIGN = re.compile(r"[<\[◁][A-Za-z/|｜]")  # Quicker to look for than a token.
# Channels whose names are words, and so stay where special tokens were left out.
_GLUED_OPENING = re.compile(r"\s*+(?:analysis[^\s:]|to=self)")
_GLUED_CLOSING = re.compile(r"assistant(?:final| to=user)")


def visible(reply: str) -> str:
    """The reply as its reader sees it. Nothing, if its reasoning never ends."""
    pieces: list[str] = []
    start, awaited, has_ended = 0, "", False
    for sign in _SIGN.finditer(reply):
        if sign.start() < start or not (token := _TOKEN.match(reply, sign.start())):
            continue
        kind, text, piece = token.lastgroup, token[0].lower(), reply[start : token.start()]
        start = token.end()
        if awaited:
            awaited = "" if text.endswith(awaited) else awaited
        elif kind == "closing":  # A chat template opened the reasoning, before the reply began.
            pieces, has_ended = [], False
        else:
            pieces += [piece] if piece.strip() and not has_ended else []
            is_own_heading = not pieces and re.search("assistant|model|_token", text)
            if (kind == "turn" and not is_own_heading) or (kind == "opening" and has_ended):
                has_ended = True
                break
            awaited, has_ended = MARKERS.get(text, ""), has_ended or kind == "end"
    rest = [] if has_ended else [reply[start:]]
    *reasoning, said = _GLUED_CLOSING.split("" if awaited else "\n".join([*pieces, *rest]))
    return said if reasoning or not _GLUED_OPENING.match(said) else ""


def left_open(prompt: str) -> str:
    """The marker with which a rendered prompt ends, if it opens the reply's reasoning."""
    return next((marker for marker in MARKERS if prompt.rstrip().lower().endswith(marker)), "")
