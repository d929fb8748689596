"""Prompts for language models, and scores for their replies."""
