"""Proofs that no chain of any length exists, one technique to a module."""
