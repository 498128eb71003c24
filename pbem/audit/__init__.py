"""Checks of exports. Takes bytes and returns findings; never opens a store."""
