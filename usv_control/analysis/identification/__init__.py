"""From recorded manoeuvres to a vessel file."""
