-- In format 1 an expert saw the judge's score as soon as they had given theirs, and nothing recorded that.
-- This also runs after an export is imported, which may hold such scores.
INSERT INTO expert_events BY NAME
SELECT (SELECT coalesce(max(id), 0) FROM expert_events) + row_number() OVER () AS id, 'comparison' AS kind, '' AS reason, *
FROM (
    SELECT run, system, task_id, trial, rater, min(created_at) AS created_at FROM expert_scores
    WHERE (body ->> 'source') = 'web, blind' AND (body ->> 'opened_findings') IS NULL GROUP BY ALL
) ANTI JOIN (FROM expert_events WHERE kind = 'comparison') USING (run, system, task_id, trial, rater);
