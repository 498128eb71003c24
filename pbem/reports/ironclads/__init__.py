"""The presenter of Ironclads: the chart, the ship cards and the story of the turn."""
