"""The trusted core: what a level and a move mean. Imports only the standard library."""
