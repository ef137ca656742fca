-- Those of `given_votes` that say something new. `is_first` is false where one replaces an earlier vote.
CREATE OR REPLACE TEMP TABLE new_votes AS
WITH both_kinds AS (
    SELECT *, pair_key(task_id, run_a, system_a, trial_a, run_b, system_b, trial_b) AS pair,
        (run_a, system_a, trial_a) AS first,
        if(role = 'judge', concat_ws(chr(31), run_a, system_a, trial_a), '') AS ordering,
        (gold_sha256_a, output_sha256_a, gold_sha256_b, output_sha256_b) AS seen
    FROM (
        SELECT *, true AS is_given, NULL AS vote FROM given_votes
        UNION ALL SELECT *, false, votes.rowid FROM votes SEMI JOIN given_votes USING (task_id, role, rater, judge_sha256)
    )
), latest AS (
    FROM both_kinds WHERE NOT is_given
    QUALIFY row_number() OVER (PARTITION BY pair, ordering, role, rater, judge_sha256 ORDER BY created_at DESC) = 1
)
SELECT given.* EXCLUDE (pair, first, ordering, seen, is_given, vote), latest.pair IS NULL AS is_first
FROM (FROM both_kinds WHERE is_given) given LEFT JOIN latest USING (pair, ordering, role, rater, judge_sha256)
WHERE (given.first, given.winner, given.kind, given.comment)
        IS DISTINCT FROM (latest.first, latest.winner, latest.kind, latest.comment)
    OR given.seen IS DISTINCT FROM latest.seen AND ($quoted OR given.source != latest.source)
    -- A vote that waits under another rubric is renewed at the desk or from another file, not from its own again.
    OR latest.vote IN (SELECT unnest($waiting::BIGINT[])) AND (given.source = $desk OR given.source != latest.source)
