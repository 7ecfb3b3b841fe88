"""The first files of a new boat, and the verdict on its policy."""
