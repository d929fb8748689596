"""Arguments from counts: what moves do to the numbers of letters, and of pairs of them."""
