"""Techniques that reason about a level: they refute it or bound it, and some find chains too."""
