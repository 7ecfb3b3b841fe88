"""Writing and reading the MCAP log of a run."""
