"""Fresh level sets with proved depths. Nothing here reads a clock or iterates over a set."""
