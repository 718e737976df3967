"""Seeds, threads, Dask, checkpoints, atomic writes and kernel compilation."""
