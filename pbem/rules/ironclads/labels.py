"""The grammar of dice labels. It is part of the rules version."""


def salvo(round_: int, firer: str, mount: int) -> str:
    """Followed by `/hit` or `/confirm`."""
    return f"round/{round_}/{firer}/mount/{mount}"


def shot(salvo_label: str, number: int) -> str:
    """Followed by `/deck`, `/section`, `/compartment`, `/pierce`, `/damage` or `/detonation/COLUMN`."""
    return f"{salvo_label}/shot/{number}"


def ram(round_: int, rammer: str) -> str:
    """Followed by `/pierce` or `/section`."""
    return f"round/{round_}/{rammer}/ram"
