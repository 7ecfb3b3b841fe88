"""Byte codecs, which do no I/O, and the serial links that use them."""
