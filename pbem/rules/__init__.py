"""The interface that a ruleset offers the judge, and the rulesets that ship with it."""
