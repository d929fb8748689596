"""Grades answers exactly. Reading them out of prose is kept apart, in `extraction`."""
