"""Every command, by its module, with the first line of its help. `pbem --help` then has none of them to import."""

CONTENTS = {
    "play": {"play": "Play against a bot, in your browser."},
    "anyone": {
        "demo": "Watch bots play a whole signed, audited game.",
        "scenarios": "List the scenarios, or print one as a file to edit.",
    },
    "player": {
        "keygen": "Make a key pair: FILE to keep, FILE.pub for the GM.",
        "join": "Answer an invitation, with a new key or one that you have.",
        "template": "Print a draft of the next turn's orders, to edit.",
        "bot": "Print a draft with a bot's orders.",
        "check": "Check a draft or a signed file as the judge will.",
        "sign": "Sign a draft, ready for the GM.",
        "consent": "Agree to a new key for your seat, a rewind or a new GM.",
    },
    "bidding": {"bid": "Answer a club's call to bid for sides."},
    "desk": {"desk": "Write the order desk, and print its SHA-256."},
    "gm": {
        "new": "Create a game in the folder GAME, with its first reports.",
        "submit": "Take in signed orders and join files.",
        "resolve": "Resolve the next turn and write its reports.",
        "export": "Write the game's record, for `pbem audit`.",
    },
    "host": {
        "host": "Write a host file, or try one out.",
        "nightly": "Fetch mail, answer it, resolve what is due, and send.",
    },
    "web": {"serve": "Serve the players' links, and run the games."},
    "members": {"member": "Add, list and look after a club's members."},
    "tournaments": {"event": "Announce, show and direct a club's events."},
    "site": {"site": "Write a club's public pages, as static files."},
    "status": {"status": "Show a game's turn and deadline, and whose orders are in."},
    "mail": {"mail": "Show what became of each mail, and what waits to go."},
    "upkeep": {
        "extend": "Give everyone more time for the open turn.",
        "pause": "Stop a game's clock. Orders are still taken.",
        "resume": "Let a paused game go on, with a fresh deadline.",
        "resend": "Mail a report or an invitation again.",
    },
    "backups": {
        "backup": "Copy a game or a whole host safely, even while it is in use.",
        "archive": "Shrink a finished game, by deleting its report files.",
    },
    "interventions": {
        "replace": "Give a seat to a new key, a new player or a bot.",
        "rewind": "Put the game back as it was after an earlier turn.",
        "end": "End the game now, for good.",
    },
    "succession": {
        "escrow": "Write the two files of an escrow, for the deputy.",
        "takeover": "As the deputy, become the GM of a game whose GM is gone.",
        "handover": "Give a game a new GM's key and new seeds.",
    },
    "auditor": {
        "show": "Draw a report's page afresh, from its signed data.",
        "verify": "Check your own reports and receipts, open dice included.",
        "audit": "Check exported games, trusting nobody.",
    },
    "replay": {"replay": "Turn a full export into pages that step through the game."},
    "designer": {
        "preview": "Check a scenario, and draw its map and cards as a page.",
        "simulate": "Let bots play a scenario many times, to see if it is fair.",
    },
}
"""In the order of a game, not of the alphabet."""

AUDIENCES = {
    "To start with": ("play", "anyone"),
    "For a player, in place of the browser": ("player", "bidding"),
    "For a GM, to run games": ("gm", "host", "web", "desk", "status", "mail", "upkeep", "backups"),
    "For a GM, when something goes wrong": ("interventions", "succession"),
    "For a club's director": ("members", "tournaments", "site"),
    "For an auditor": ("auditor", "replay"),
    "For a scenario's designer": ("designer",),
}
"""The headings of `pbem --help`, with the modules whose commands stand under each."""
