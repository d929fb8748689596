"""Long runs: over processes or a Dask cluster, into a file from which they can resume."""
