-- calibration/calls.sqlite. This runs again whenever PRAGMA user_version is behind, and adds what the file lacks.

-- Texts that many calls share: system messages and response formats.
CREATE TABLE IF NOT EXISTS texts (
    sha256 TEXT PRIMARY KEY,
    text TEXT NOT NULL
);

-- One row an attempt. `key` is the hash of the question; its latest row with no `problem` is the cached reply.
CREATE TABLE IF NOT EXISTS calls (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    created_at REAL NOT NULL,
    model TEXT NOT NULL,
    endpoint TEXT NOT NULL,
    system_sha256 TEXT REFERENCES texts,
    format_sha256 TEXT REFERENCES texts,
    request TEXT NOT NULL,  -- the body as sent, less the two texts above
    response TEXT NOT NULL,  -- the body as received
    text TEXT NOT NULL,
    finish_reason TEXT,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost_usd REAL,
    latency REAL NOT NULL,
    problem TEXT
);
CREATE INDEX IF NOT EXISTS calls_by_key ON calls (key);

-- What has been learned, by subject: a model's adaptations, or the size of the parts that a long work was read in.
CREATE TABLE IF NOT EXISTS lessons (
    subject TEXT NOT NULL,
    name TEXT NOT NULL,
    value INTEGER NOT NULL,
    PRIMARY KEY (subject, name)
);
-- Version 1 learned these from a single schema that was too large. A true one is learned again from one refusal.
DELETE FROM lessons WHERE name IN ('json_object', 'no_response_format', 'no_unions');

-- One row for each request that a job of the service sent, so that its budget holds across a restart.
CREATE TABLE IF NOT EXISTS charges (
    id INTEGER PRIMARY KEY,
    job_id TEXT NOT NULL,
    charged_usd REAL NOT NULL,  -- what the budget counts: until the answer comes, the most that the call can cost
    input_tokens INTEGER,  -- NULL with no completion, as are the next two
    output_tokens INTEGER,
    cost_usd REAL
);

-- Calls that were handed to a Batch API and whose results are not in `calls` yet.
CREATE TABLE IF NOT EXISTS batched (
    key TEXT PRIMARY KEY,
    file_id TEXT NOT NULL,
    batch_id TEXT
);

-- Replies that came by file to calls which are still open: those that need a second ask, or a reading in parts.
CREATE TABLE IF NOT EXISTS rounds (
    key TEXT NOT NULL,
    id TEXT NOT NULL,  -- the attempt's `custom_id`
    status INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (key, id)
);
