-- For the rows in `given`: how many cells that experts scored would change or leave, how many cells are new, and which
-- systems would leave. A score that saw another answer than the cell has now is lost already.
WITH old AS (FROM cells WHERE run = $run), seen AS (
    SELECT run, system, task_id, trial, body ->> 'output_sha256' AS answer FROM expert_scores WHERE run = $run
    UNION SELECT run, system, task_id, trial, body ->> 'output_sha256' FROM rulings WHERE run = $run
    UNION SELECT run_a, system_a, task_id, trial_a, output_sha256_a FROM votes WHERE role = 'expert' AND run_a = $run
    UNION SELECT run_b, system_b, task_id, trial_b, output_sha256_b FROM votes WHERE role = 'expert' AND run_b = $run
)
SELECT (
    SELECT count(DISTINCT (run, system, task_id, trial)) FROM old JOIN seen USING (run, system, task_id, trial)
    LEFT JOIN given USING (run, system, task_id, trial)
    WHERE coalesce(seen.answer = old.output_sha256, true) AND CASE WHEN given.line IS NULL THEN $replace
        ELSE old.gold_sha256 != given.gold_sha256 OR old.output_sha256 != if(failed, 'gone', given.output_sha256) END
), (
    SELECT count(*) FROM given ANTI JOIN old USING (run, system, task_id, trial)
)
