"""The tables of a host's ledger, and its migrations. A released step is never edited."""

from pbem.storage.database import Database, Schema

_SINCE_1 = """
CREATE TABLE marks (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE inbox (key TEXT PRIMARY KEY, game TEXT, token TEXT, arrived INTEGER NOT NULL, item BLOB NOT NULL);
CREATE INDEX inbox_by_game ON inbox (game, token);
CREATE TABLE outbox (
    name TEXT NOT NULL UNIQUE, recipient TEXT NOT NULL COLLATE NOCASE, kind TEXT NOT NULL,
    capped INTEGER NOT NULL, game TEXT, folder TEXT, seat TEXT, token TEXT, turn INTEGER, asked INTEGER,
    state TEXT NOT NULL,  -- queued, sent, bounced or withdrawn
    since INTEGER NOT NULL, mail BLOB
);
CREATE INDEX outbox_queued ON outbox (game) WHERE state = 'queued';
CREATE INDEX outbox_by_token ON outbox (token, turn);
CREATE INDEX outbox_by_recipient ON outbox (recipient, since);
CREATE INDEX outbox_to_strangers ON outbox (since) WHERE capped AND token IS NULL;
"""
_SINCE_2 = """
CREATE TABLE alerts (
    key TEXT PRIMARY KEY, text TEXT NOT NULL, since INTEGER NOT NULL, delay INTEGER NOT NULL,
    ongoing INTEGER NOT NULL, told INTEGER
);
CREATE TABLE games (
    name BLOB PRIMARY KEY, game TEXT NOT NULL, role TEXT NOT NULL, fingerprint TEXT NOT NULL,
    log_length INTEGER NOT NULL, tokens TEXT NOT NULL, finished INTEGER NOT NULL, due_at INTEGER, alerts TEXT NOT NULL,
    links TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE progress (game TEXT PRIMARY KEY, head TEXT NOT NULL, turn INTEGER NOT NULL, newest_orders TEXT);
CREATE TABLE accepted (game TEXT, turn INTEGER, seat TEXT, digest TEXT, PRIMARY KEY (game, turn, seat)) WITHOUT ROWID;
CREATE TABLE setbacks (
    name TEXT PRIMARY KEY, objection TEXT NOT NULL, cause TEXT NOT NULL, tries INTEGER NOT NULL,
    retry_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE unread (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, place TEXT NOT NULL, cause TEXT NOT NULL, sender TEXT, token TEXT,
    since INTEGER NOT NULL, tries INTEGER NOT NULL, set_aside INTEGER
);
CREATE TABLE journal (
    key TEXT NOT NULL UNIQUE, arrived INTEGER NOT NULL, sender TEXT, subject TEXT NOT NULL, place TEXT NOT NULL,
    game TEXT, token TEXT, outcome TEXT
);
"""


def _to_2(db: Database) -> None:
    """Adds the index of games and the records of mail, and moves what was mailed of each game out of `marks`."""
    db.execute(_SINCE_2)
    db.execute("""
        INSERT INTO alerts SELECT * FROM troubles;
        DROP TABLE troubles;
        INSERT INTO progress
            SELECT substr(head.key, 11), head.value, coalesce(reported.turn, 0), orders.value FROM marks head
            LEFT JOIN marks orders ON orders.key = 'told/orders/' || substr(head.key, 11)
            LEFT JOIN (SELECT game, max(turn) AS turn FROM outbox WHERE kind = 'report' GROUP BY game) reported
                ON reported.game = substr(head.key, 11)
            WHERE head.key LIKE 'told/head/%';
        INSERT OR REPLACE INTO accepted
            SELECT game, outbox.turn, seat, CASE outbox.rowid WHEN newest THEN newest_orders END FROM outbox
            JOIN progress USING (game)
            JOIN (
                SELECT game, max(rowid) AS newest FROM outbox
                WHERE kind = 'receipt' AND NOT capped AND asked IS NULL GROUP BY game
            ) USING (game)
            WHERE kind = 'receipt' AND NOT capped AND asked IS NULL ORDER BY outbox.rowid;
        DELETE FROM marks WHERE key LIKE 'told/%';
        INSERT INTO marks VALUES ('nested games', 'hold');
        PRAGMA auto_vacuum = INCREMENTAL;
    """)


LEDGER_SCHEMA = Schema(
    b"pbmh",
    _SINCE_1 + _SINCE_2,
    [_to_2],
    "move it away, and the next run starts a new one",
    vacuum="INCREMENTAL",  # or each mail that goes would move those behind it in the file
)
