"""The commands. They parse options and print; the logic lives elsewhere."""
