"""Input as people save it: encodings, loose JSON, TOML, names and shapes. Bytes in, values out."""
