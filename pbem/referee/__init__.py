"""One pure step of any game. The judge and the audit both play a turn through it."""
