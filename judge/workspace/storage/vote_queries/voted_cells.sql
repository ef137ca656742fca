-- Each side of experts' latest votes in a run, with the hashes that were seen and the gold card that the cell has now.
SELECT run, system, task_id, trial, rater, seen_gold, seen_output, gold_sha256 FROM (
    SELECT task_id, rater, unnest([run_a, run_b]) AS run, unnest([system_a, system_b]) AS system,
        unnest([trial_a, trial_b]) AS trial, unnest([gold_sha256_a, gold_sha256_b]) AS seen_gold,
        unnest([output_sha256_a, output_sha256_b]) AS seen_output
    FROM (
        FROM votes WHERE role = 'expert' AND $run IN (run_a, run_b) AND coalesce(gold_sha256_a, gold_sha256_b) NOT NULL
        QUALIFY created_at = max(created_at) OVER (
            PARTITION BY pair_key(task_id, run_a, system_a, trial_a, run_b, system_b, trial_b), rater
        )
    )
) JOIN cells USING (run, system, task_id, trial)
WHERE run = $run AND (NOT $edited OR seen_gold != gold_sha256)
