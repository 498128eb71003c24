"""War at Sea: the Atlantic and the Mediterranean, 1939-45. The rules are in docs/war-at-sea.md."""
