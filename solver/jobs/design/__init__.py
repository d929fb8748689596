"""Jobs for level designers: comparing versions, linting, repairing and counting solutions."""
