"""Level files: one module for each format."""
