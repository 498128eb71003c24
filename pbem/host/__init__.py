"""What a GM's machine does beyond one game's folder."""
