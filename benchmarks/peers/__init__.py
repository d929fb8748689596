"""Other ways to solve a level. None of them imports chainproof."""
