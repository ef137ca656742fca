-- Votes on two cells of one task, `a` being the one shown first. Only ever appended to.
-- `role` is `expert` or `judge`, and `winner` is `a`, `b` or `tie`. The hashes are those of the cells as they were seen.
CREATE TABLE votes (
    task_id VARCHAR NOT NULL,
    run_a VARCHAR NOT NULL, system_a VARCHAR NOT NULL, trial_a INTEGER NOT NULL,
    gold_sha256_a VARCHAR, output_sha256_a VARCHAR, length_a INTEGER,
    run_b VARCHAR NOT NULL, system_b VARCHAR NOT NULL, trial_b INTEGER NOT NULL,
    gold_sha256_b VARCHAR, output_sha256_b VARCHAR, length_b INTEGER,
    role VARCHAR NOT NULL, rater VARCHAR NOT NULL, judge_sha256 VARCHAR NOT NULL,
    winner VARCHAR NOT NULL CHECK (winner IN ('a', 'b', 'tie')), kind VARCHAR NOT NULL,
    comment VARCHAR NOT NULL, source VARCHAR NOT NULL, created_at TIMESTAMP NOT NULL
);

-- Pairs that were drawn for experts, `a` being on the left. `expert` is null where anyone may vote.
CREATE TABLE ballots (
    code VARCHAR NOT NULL, expert VARCHAR, task_id VARCHAR NOT NULL,
    run_a VARCHAR NOT NULL, system_a VARCHAR NOT NULL, trial_a INTEGER NOT NULL,
    gold_sha256_a VARCHAR, output_sha256_a VARCHAR, length_a INTEGER,
    run_b VARCHAR NOT NULL, system_b VARCHAR NOT NULL, trial_b INTEGER NOT NULL,
    gold_sha256_b VARCHAR, output_sha256_b VARCHAR, length_b INTEGER,
    created_at TIMESTAMP NOT NULL
);

-- Names two cells of a task, in either order.
CREATE MACRO pair_key(task_id, run_a, system_a, trial_a, run_b, system_b, trial_b) AS concat_ws(
    chr(31), task_id,
    least(concat_ws(chr(31), run_a, system_a, trial_a), concat_ws(chr(31), run_b, system_b, trial_b)),
    greatest(concat_ws(chr(31), run_a, system_a, trial_a), concat_ws(chr(31), run_b, system_b, trial_b))
);
