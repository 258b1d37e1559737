-- Rows are never overwritten. Each notes the change that added it and, once it is replaced or
-- deleted, the change that removed it. To undo a change is to drop what it added and to bring
-- back what it removed.
CREATE TABLE changes (
    id     INTEGER PRIMARY KEY,
    action TEXT NOT NULL
) STRICT;

-- One row, which undo leaves alone, so that no id is ever used twice.
CREATE TABLE last_session (id INTEGER NOT NULL) STRICT;
INSERT INTO last_session VALUES (0);

-- Amounts are hundredths. Times are RFC 9557 text, with the offset and zone of the game.
CREATE TABLE sessions (
    id             INTEGER NOT NULL,
    running        INTEGER NOT NULL,
    paused_since   TEXT,
    date           TEXT NOT NULL,
    start_time     TEXT,
    end_time       TEXT,
    break_seconds  INTEGER NOT NULL,
    played_seconds INTEGER,
    currency       TEXT,
    buy_in         INTEGER,
    cash_out       INTEGER,
    net            INTEGER NOT NULL,
    venue          TEXT,
    game           TEXT,
    stakes         TEXT,
    kind           TEXT,
    note           TEXT,
    tags           TEXT,
    -- The fingerprint of the CSV row that the session came from.
    origin         INTEGER,
    added          INTEGER NOT NULL,
    removed        INTEGER,
    PRIMARY KEY (id, added)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX one_running_session ON sessions (running) WHERE running AND removed IS NULL;

-- A row is a move to a table, a round played, or a hand (a round with cards).
CREATE TABLE plays (
    id         INTEGER PRIMARY KEY,
    session    INTEGER NOT NULL,
    table_name TEXT,
    round      INTEGER,
    cards      TEXT,
    net        INTEGER,
    note       TEXT,
    added      INTEGER NOT NULL,
    removed    INTEGER,
    CHECK ((table_name IS NULL) <> (round IS NULL))
) STRICT;
CREATE INDEX plays_by_session ON plays (session);

CREATE TABLE skat_lists (
    id      INTEGER PRIMARY KEY,
    date    TEXT NOT NULL,
    -- A JSON array of names, in the order of the seats.
    players TEXT NOT NULL,
    added   INTEGER NOT NULL,
    removed INTEGER
) STRICT;

-- A game that was passed in has no declarer.
CREATE TABLE skat_games (
    id       INTEGER PRIMARY KEY,
    list     INTEGER NOT NULL,
    declarer INTEGER,
    value    INTEGER NOT NULL,
    added    INTEGER NOT NULL,
    removed  INTEGER
) STRICT;
