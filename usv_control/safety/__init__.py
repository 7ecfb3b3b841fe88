"""The fault table, the mode machine and the thrust gate."""
