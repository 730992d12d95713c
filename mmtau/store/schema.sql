CREATE TABLE manifest (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE conditions (
    id   TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE tasks (
    domain      TEXT NOT NULL,
    id          TEXT NOT NULL,
    body        TEXT NOT NULL,
    idle_passes INTEGER NOT NULL,
    PRIMARY KEY (domain, id)
);

-- The plan. Its rowids give the order in which conversations are read.
CREATE TABLE trials (
    id        TEXT PRIMARY KEY,
    condition TEXT NOT NULL REFERENCES conditions,
    task_id   TEXT NOT NULL,
    number    INTEGER NOT NULL
);

-- A conversation has the id of its trial. An attempt that ended in an outage gets the suffix -a1, -a2
-- and so on when the trial is tried again.
CREATE TABLE conversations (
    id           TEXT PRIMARY KEY,
    condition    TEXT NOT NULL REFERENCES conditions ON DELETE CASCADE,
    status       TEXT NOT NULL,
    needs_labels INTEGER NOT NULL,
    checks       TEXT NOT NULL,
    body         TEXT NOT NULL
);

CREATE TABLE raters (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- Judgements under a rater's other versions are kept, so that going back to one costs nothing.
CREATE TABLE judgements (
    rater        TEXT NOT NULL,
    version      TEXT NOT NULL,
    conversation TEXT NOT NULL,
    failure      TEXT,
    warnings     TEXT NOT NULL,
    labels       TEXT,
    PRIMARY KEY (rater, version, conversation)
);

-- A cache of judge models' replies, keyed by a hash of the request.
CREATE TABLE memo (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Total usage and cost for each role, including attempts that ended in an outage.
CREATE TABLE spending (
    role TEXT PRIMARY KEY,
    body TEXT NOT NULL
);
