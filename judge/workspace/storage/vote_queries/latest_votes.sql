-- Each pair is turned so that `a` is the same cell in all its votes. `place` is 1 where `a` was shown first, else -1.
-- `outcome` is the share that `a` won, and `longer` is 1 where `a` is the longer answer, -1 where `b` is, else 0.
WITH latest AS (
    SELECT *, rowid AS vote, pair_key(task_id, run_a, system_a, trial_a, run_b, system_b, trial_b) AS key,
        if((run_a, system_a, trial_a) < (run_b, system_b, trial_b), 1, -1) AS place
    FROM votes WHERE list_contains($runs::VARCHAR[], run_a) AND list_contains($runs::VARCHAR[], run_b)
    QUALIFY row_number() OVER (
        PARTITION BY key, role, rater, judge_sha256, if(role = 'judge', place, 0) ORDER BY created_at DESC
    ) = 1
), carried AS (SELECT unnest($carried::VARCHAR[]) AS edit)
SELECT dense_rank() OVER (ORDER BY key) - 1 AS pair, dense_rank() OVER (ORDER BY latest.task_id) - 1 AS task,
    latest.task_id,
    if(place = 1, run_a, run_b) AS run_a, if(place = 1, system_a, system_b) AS system_a,
    if(place = 1, trial_a, trial_b) AS trial_a,
    if(place = 1, run_b, run_a) AS run_b, if(place = 1, system_b, system_a) AS system_b,
    if(place = 1, trial_b, trial_a) AS trial_b,
    place, (0.5 + place * CASE winner WHEN 'a' THEN 0.5 WHEN 'b' THEN -0.5 ELSE 0 END)::DOUBLE AS outcome,
    place * coalesce(sign(length_a - length_b), 0) AS longer,
    role = 'expert' AS by_expert, rater, judge_sha256, kind, comment, created_at,
    coalesce(output_sha256_a = a.output_sha256, true) AND coalesce(output_sha256_b = b.output_sha256, true) AS same_answers,
    same_answers AND (
        coalesce(gold_sha256_a = a.gold_sha256, true)
        OR role = 'expert' AND concat_ws(chr(31), a.run, a.task_id, gold_sha256_a, a.gold_sha256) IN (FROM carried)
    ) AND (
        coalesce(gold_sha256_b = b.gold_sha256, true)
        OR role = 'expert' AND concat_ws(chr(31), b.run, b.task_id, gold_sha256_b, b.gold_sha256) IN (FROM carried)
    ) AND vote NOT IN (SELECT unnest($waiting::BIGINT[])) AS is_current
FROM latest
JOIN cells a ON (a.run, a.system, a.task_id, a.trial) = (latest.run_a, latest.system_a, latest.task_id, latest.trial_a)
JOIN cells b ON (b.run, b.system, b.task_id, b.trial) = (latest.run_b, latest.system_b, latest.task_id, latest.trial_b)
ORDER BY pair, rater, place DESC
