"""Finds the answer in a reply, by layout and cue words. Nothing here decides if it is right."""
