"""Why a ship, or some of her mounts, did not fire (A5)."""

from collections.abc import Collection, Sequence

from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.cards import Mount
from pbem.rules.ironclads.fire_plan import Line
from pbem.rules.ironclads.line_of_fire import mask
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.targets import Mark, first_mark


def explain_silence(action: Action, ship: Ship, lines: Sequence[Line]) -> None:
    """An enemy is in sight and she did not fire: her side is told why, for her first choice of target."""
    for line in lines:
        mark = first_mark(action, ship, line.at)
        if mark and (mounts := list(filter(ship.can_fire, line.mounts))):
            if all(mark.range > mount.weapon.reach for mount in mounts):
                reason, args = "out_of_range", dict[str, str]()
            elif mark.range > line.within:
                reason, args = "held_fire", {}
            else:
                reason, args = mask(action, ship, mark) or ("no_gun_bears", {})
            action.note(ship, reason, target=mark.ship.name, **args)
            return
    if any(map(ship.can_fire, ship.card.mounts)):
        action.note(ship, "no_target")


def explain_mounts(action: Action, ship: Ship, lines: Sequence[Line], fired: Collection[int]) -> None:
    """She fired, but not with all that was aimed. Her disengaged side counts as aimed only if it was so by number."""
    settled = set(fired)
    for line in lines:
        silent = [mount for mount in line.mounts if mount.number not in settled]
        if not (silent and (mark := first_mark(action, ship, line.at))):
            continue
        engaged = ("either", "port" if mark.bearing < 0 else "starboard")
        silent = [mount for mount in silent if (line.by_number or mount.side in engaged) and ship.can_fire(mount)]
        masked, by_reason = mask(action, ship, mark) if silent else None, dict[str, list[int]]()
        for mount in silent:
            by_reason.setdefault(_reason(mount, line, mark, masked and masked[0]), []).append(mount.number)
            settled.add(mount.number)
        for reason, mounts in by_reason.items():
            args = masked[1] if masked and masked[0] == reason else {}
            action.note(ship, "silent_mounts", why=reason, mounts=mounts, target=mark.ship.name, **args)


def _reason(mount: Mount, line: Line, mark: Mark, masked: str | None) -> str:
    if mark.range > mount.weapon.reach:
        return "out_of_range"
    if mark.range > line.within:
        return "held_fire"
    return masked if masked and mount.bears(mark.bearing) else "no_gun_bears"
