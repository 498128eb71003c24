"""A judge for play-by-email naval wargames."""
