-- A run's cells with the judge's word on each. `$shift` and `$stretch` put its scores on the run's scale.
CREATE OR REPLACE TEMP TABLE listed AS
WITH latest AS (
    SELECT arg_max(rowid, scoring) AS row FROM verdicts
    WHERE run = $run AND judge = $judge AND judge_sha256 = $sha256 GROUP BY system, task_id, trial
),
judged AS (
    SELECT system, task_id, trial, status, final_score, provisional, sealed, unread,
        gold_sha256 AS seen_gold, output_sha256 AS seen_output,
        CASE WHEN $words THEN concat(rules::VARCHAR, ' ', reason) END AS words
    FROM verdicts WHERE run = $run AND rowid IN (FROM latest)
),
joined AS (
    SELECT *, status NOT NULL AND coalesce(seen_gold = gold_sha256, true) AND coalesce(seen_output = output_sha256, true)
        AND NOT (status = 'missing' AND output_sha256 NOT NULL) AS holds
    FROM (FROM cells WHERE run = $run) LEFT JOIN judged USING (system, task_id, trial)
)
SELECT system, task_id, trial, sort_key, module, language, 'judge' AS source,
    CASE WHEN holds THEN status ELSE 'unjudged' END AS status,
    CASE WHEN holds THEN $shift + $stretch * final_score END AS score,
    score AS judge, NULL::DOUBLE AS experts,
    holds AND provisional AS provisional, holds AND unread > 0 AS unread,
    CASE WHEN output_sha256 NOT NULL THEN holds AND sealed END AS sealed,
    CASE WHEN holds THEN words END AS words
FROM joined;
