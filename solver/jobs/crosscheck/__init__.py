"""Asks independent solvers about the same level, and shrinks their disagreements."""
