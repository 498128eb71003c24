"""Getting a beacon round's signature, from drand's HTTP relays or from a file. Neither is trusted."""

from collections.abc import Sequence
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from pbem.errors import Malformed, Refusal
from pbem.protocol import beacon
from pbem.reading.json_text import parse_loose
from pbem.reading.text import decode

PUBLIC_RELAYS = (
    "https://api.drand.sh",
    "https://api2.drand.sh",
    "https://api3.drand.sh",
    "https://drand.cloudflare.com",
)
MAX_ANSWER_BYTES = 16 * 1024
TIMEOUT_SECONDS = 10


def address(relay: str, round_: int) -> str:
    return f"{relay.rstrip('/')}/{beacon.CHAIN}/public/{round_}"


def signature_in(answer: bytes, round_: int) -> str:
    """From a relay's JSON, or the bare hex. It is verified against the pinned chain."""
    text = decode(answer).strip()
    value = parse_loose(text) if text.startswith("{") else {"signature": text}
    if not isinstance(value.get("signature"), str):
        raise Malformed('this has no "signature"')
    if value.get("round", round_) != round_:
        raise Refusal(f"this is round {str(value['round'])[:20]}, and the turn waits for round {round_}")
    signature: str = value["signature"].lower()
    beacon.verify_round(round_, signature)
    return signature


def fetch(round_: int, relays: Sequence[str]) -> str:
    """From the first relay with a true answer. There is no other fallback: it would be a second roll."""
    faults = []
    for relay in relays:
        try:
            if not relay.startswith(("https://", "http://")):
                raise Refusal("a relay's address begins with https:// or http://")
            request = Request(address(relay, round_), headers={"User-Agent": "pbem"})
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                return signature_in(response.read(MAX_ANSWER_BYTES), round_)
        except (Refusal, OSError, HTTPException, ValueError) as fault:
            faults.append(f"\n  {relay}: {fault}")
            if isinstance(fault, HTTPError):
                fault.close()
    raise Refusal(
        f"no relay gave beacon round {round_}. The turn stays closed: try again, or save "
        f"{address(PUBLIC_RELAYS[0], round_)} and hand it in with --beacon-file.{''.join(faults)}"
    )
