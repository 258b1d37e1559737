-- The log is a set of changes, each with the versions of items that it wrote. No version is ever
-- overwritten. Of an item's versions, the current one is that of the latest change that stands.
-- So two logs merge by taking the union of their changes, in any order.
CREATE TABLE changes (
    id      INTEGER PRIMARY KEY,
    -- The same in every log that has the change.
    uid     INTEGER NOT NULL UNIQUE,
    -- Microseconds since 1970, and later than every change that its log had seen.
    time    INTEGER NOT NULL,
    -- What an import wrote gives way to any other version. A merge writes none of its own.
    role    TEXT NOT NULL CHECK (role IN ('write', 'import', 'merge')),
    action  TEXT NOT NULL,
    -- The merge that brought it from another log.
    brought INTEGER,
    -- Its own id if it was undone here; else the merge that told of its being undone.
    undone  INTEGER
) STRICT;
CREATE INDEX undoable ON changes (id) WHERE brought IS NULL AND undone IS NULL;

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
    -- The uid of the item that it is a part of; 0 for a running session.
    under      INTEGER,
    -- The change whose version becomes current again when this one is undone.
    replaces   INTEGER,
    is_current INTEGER NOT NULL,
    -- Of the body. SQLite has none, and a changed digit would be a wrong total.
    checksum   INTEGER NOT NULL,
    -- JSON; NULL for a deletion. Amounts are hundredths, and times RFC 9557 text.
    body       TEXT,
    PRIMARY KEY (kind, number, change)
) STRICT, WITHOUT ROWID;
CREATE INDEX versions_by_change ON versions (change);
CREATE INDEX parts ON versions (under) WHERE under IS NOT NULL AND is_current;

-- The last id of each numbered kind, and the latest time. Undo leaves them alone.
CREATE TABLE counters (name TEXT PRIMARY KEY, last INTEGER NOT NULL) STRICT, WITHOUT ROWID;
