-- The failure modes that each run was last explained by. `file` is where they were read from.
CREATE TABLE modes (run VARCHAR NOT NULL, place INTEGER NOT NULL, name VARCHAR NOT NULL, definition VARCHAR NOT NULL, file VARCHAR NOT NULL);

-- A model's word on whether a cell has a mode. `mode` comes from the definition; `met` is null where it cannot tell.
CREATE TABLE mode_tags (
    run VARCHAR NOT NULL, system VARCHAR NOT NULL, task_id VARCHAR NOT NULL, trial INTEGER NOT NULL,
    gold_sha256 VARCHAR, output_sha256 VARCHAR, mode VARCHAR NOT NULL, model VARCHAR NOT NULL,
    met BOOLEAN, reason VARCHAR NOT NULL, quote VARCHAR NOT NULL
);
