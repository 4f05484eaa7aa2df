"""Background work: the job table, claiming, progress and the runner."""
