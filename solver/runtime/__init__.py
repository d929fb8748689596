"""Where work runs: processes, batches, a Dask cluster, and the journal that resumes a run."""
