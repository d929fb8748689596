"""Runs chainproof beside its peers. See docs/speed.md."""
