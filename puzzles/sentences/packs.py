"""What the tools for designers report."""

SENTENCES = {
    "ambiguous-pair": '{count} levels are named "{name}", and diff matches levels by name.',
}
