"""One module for each command. They parse options and print; the logic lives elsewhere."""
