"""Techniques that find chains and lower bounds, one to a module."""
