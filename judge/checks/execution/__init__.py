"""Run jobs in other processes, here or on a Dask cluster, each under a time and a memory limit."""
