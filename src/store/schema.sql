-- The log is a set of changes, each with the versions of items that it wrote. What an item is now
-- follows from its versions that stand, so two logs merge by taking the union of their changes.
--
-- `checksum.rs` names every column and index again. No table has a rowid, since the keys that
-- guide a search through one are seen by no scan. An index holds the columns of its condition, or
-- else checking it would look up each entry's row.
CREATE TABLE changes (
    id      INTEGER PRIMARY KEY,
    -- The same in every log that has the change.
    uid     INTEGER NOT NULL,
    -- Microseconds since 1970, by the clock of the machine that made it.
    time    INTEGER NOT NULL,
    -- 'write', 'import' or 'merge'. A merge's own versions only combine others, and stay in its log.
    role    TEXT NOT NULL,
    action  TEXT NOT NULL,
    -- The merge that brought it from another log.
    brought INTEGER,
    -- Its own id if it was undone here; else the merge that told of its being undone.
    undone  INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX undoable ON changes (id, brought, undone) WHERE brought IS NULL AND undone IS NULL;

CREATE TABLE versions (
    kind       TEXT NOT NULL,
    -- A session's or a transaction's id in this log; for other kinds, the uid.
    number     INTEGER NOT NULL,
    change     INTEGER NOT NULL,
    -- The item's permanent identity.
    uid        INTEGER NOT NULL,
    -- When the item was made, which orders it among its kind alike in every log.
    rank       INTEGER NOT NULL,
    -- The fingerprint of the row that it was imported from.
    origin     INTEGER,
    -- The uid of the item that it is a part of; 0 for a running session, 1 for a stretch of online hands.
    under      INTEGER,
    -- Of a session or a transaction: its code, or '' for none.
    currency   TEXT,
    -- Of a finished session or a transaction.
    day        INTEGER,
    -- It counts as made no earlier, so that it follows the version it replaced, whatever the clocks say.
    not_before INTEGER NOT NULL,
    -- Set if it replaces every key, as in the earlier formats, and not only those that differ from `base`.
    is_whole   INTEGER NOT NULL,
    -- The change whose version becomes current again when this one is undone.
    replaces   INTEGER,
    is_current INTEGER NOT NULL,
    -- Of `base` and `body`.
    checksum   INTEGER NOT NULL,
    -- The body that it replaced.
    base       TEXT,
    -- JSON; NULL for a deletion. Amounts are hundredths, and times RFC 9557 text.
    body       TEXT,
    PRIMARY KEY (kind, number, change)
) STRICT, WITHOUT ROWID;
-- Without the rows of an import, which would spend longer on it than their undo saves.
CREATE INDEX written ON versions (change, origin, replaces) WHERE origin IS NULL OR replaces IS NOT NULL;
CREATE INDEX parts ON versions (under, rank, is_current) WHERE under IS NOT NULL AND is_current;
CREATE INDEX dated ON versions (currency, kind, day, is_current) WHERE day IS NOT NULL AND is_current;

-- The last id of each numbered kind, the time of the last write, and the checksum of all other rows.
CREATE TABLE counters (name TEXT PRIMARY KEY, last INTEGER NOT NULL) STRICT, WITHOUT ROWID;
