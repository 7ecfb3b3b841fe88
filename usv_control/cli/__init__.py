"""The `usv` command."""
