"""Evidence that a search from one end meets no string of the other, as stored certificates hold it.

It lists the origins, which must include every string of that end, and gives a number of moves. If
no layer up to that number reaches the other end, no chain is that short. If a layer is empty, no
chain exists. The layers are those of depths.py, with every limit tracked.
"""

from collections.abc import Mapping
from typing import Any

from chainproof.puzzles.level import Level
from .base import Meter, as_int, as_list, as_string, field, read_direction, require
from .depths import runs_out
from .ends import read_ends


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int | None:
    direction = read_direction(evidence)
    steps = as_int(field(evidence, "steps"), '"steps"', 0)
    listed = {as_string(s, "an origin") for s in as_list(field(evidence, "origins"), '"origins"')}
    origins = read_ends(level, meter)[direction == "backward"].members(level.letters())
    require(listed.issuperset(origins), "the search leaves out some of its origins")
    tracked = [number for number, rule in level.usable_rules() if rule.limit is not None]
    return None if runs_out(level, {"tracked": tracked}, direction, steps, meter) else steps + 1
