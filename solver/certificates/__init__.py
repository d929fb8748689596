"""Making, storing and verifying certificates. The checks themselves are in `puzzles/checker`."""
