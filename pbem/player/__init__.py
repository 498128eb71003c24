"""What a player does offline, from a report alone: draft, check and sign orders."""
