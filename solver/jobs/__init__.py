"""What the commands do with the solver, a file or a folder for each."""
