-- Each side of experts' latest votes in a run, with the hashes that were seen and the gold card that the cell has now.
SELECT vote, run, system, task_id, trial, rater, created_at,
    seen_gold AS gold_sha256, seen_output AS output_sha256, cells.gold_sha256 AS present_gold
FROM (
    SELECT vote, task_id, rater, created_at, unnest([run_a, run_b]) AS run, unnest([system_a, system_b]) AS system,
        unnest([trial_a, trial_b]) AS trial, unnest([gold_sha256_a, gold_sha256_b]) AS seen_gold,
        unnest([output_sha256_a, output_sha256_b]) AS seen_output
    FROM (
        SELECT *, rowid AS vote FROM votes WHERE role = 'expert' AND $run IN (run_a, run_b)
        QUALIFY created_at = max(created_at) OVER (
            PARTITION BY pair_key(task_id, run_a, system_a, trial_a, run_b, system_b, trial_b), rater
        )
    )
) JOIN cells USING (run, system, task_id, trial)
WHERE run = $run AND (NOT $edited OR seen_gold != cells.gold_sha256)
