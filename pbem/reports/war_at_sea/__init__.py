"""The presenter of War at Sea: the Atlantic chart, the fleets, the battles and the score."""
