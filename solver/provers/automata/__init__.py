"""Three ways to find a regular invariant: `synthesis`, `completion` and `refinement`."""
