"""Where the boat should go: paths, fences and missions."""
