"""`chainproof levels`."""

from chainproof.commands.options import AsJson
from chainproof.commands.output import print_json, say
from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.solver.core.result import counted


def command(as_json: AsJson = False) -> None:
    """List the bundled levels: BlockLL, by mirrormouse."""
    for level in bundled_levels():
        if as_json:
            print_json(level_to_object(level))
        else:
            rules = counted(len(level.rules), "rule")
            say(f"{level.name:<12} {rules:>8}  from {level.start} to {level.goal}")
