"""Ironclads: steam-era battles with guns, torpedoes and the ram. Rule ids are those of docs/ironclads.md."""
