"""Tasks for models, and the grading of their replies."""
