"""The laws that ask for a wrench, and the allocation that delivers it."""
