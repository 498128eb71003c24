"""Canonical JSON, keys, signed documents, seeds, dice and the log. No I/O, and no knowledge of any game."""
