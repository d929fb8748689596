"""From a level to a verdict: the line-up, turns, the check of findings, and certificates."""
