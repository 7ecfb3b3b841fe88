"""NMEA 0183: from bytes to sentences, to readings, to the one source of each quantity."""
