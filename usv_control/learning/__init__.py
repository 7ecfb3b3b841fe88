"""Training, export and evaluation of path-following policies."""
