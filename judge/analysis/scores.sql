-- A run's cells, each with one judge's verdict and people's scores, where those are current. `$tasks` may be null.
-- `$shift` and `$stretch` put the judge's scores on the run's scale. Each of people's `records` says whether it
-- saw the present output, and the present gold card; one that saw another card may still have been carried.
WITH chosen AS (
    FROM cells WHERE run = $run AND ($tasks::VARCHAR[] IS NULL OR task_id IN (SELECT unnest($tasks::VARCHAR[])))
),
latest AS (
    SELECT system, task_id, trial, arg_max(rowid, scoring) AS latest_row FROM verdicts SEMI JOIN chosen USING (system, task_id, trial)
    WHERE run = $run AND judge = $judge AND judge_sha256 = $sha256 GROUP BY system, task_id, trial
),
judged AS (
    SELECT rowid AS row, status, raw_score, final_score, provisional, sealed, reason, rules,
        gold_revision, rubric_sha256, prompt_sha256, gold_sha256 AS seen_gold, output_sha256 AS seen_output,
        from_json(body, '{
            "group": "VARCHAR", "components": "JSON", "signals": "JSON", "rubric": "VARCHAR", "outcome": "VARCHAR",
            "proved_rules": ["VARCHAR"], "unread": [{"check": "VARCHAR"}], "flags": [{"kind": "VARCHAR"}],
            "findings": [{"check": "VARCHAR", "status": "VARCHAR", "proved": "BOOLEAN"}], "deductions": [{"by": "VARCHAR"}],
            "assessed": "DOUBLE", "length": "DOUBLE", "cost_usd": "DOUBLE", "latency_s": "DOUBLE",
            "proposal": {"cost_usd": "DOUBLE"}, "details": {"items": {"earned": "DOUBLE", "possible": "DOUBLE"}}
        }') AS parts
    FROM verdicts WHERE run = $run AND rowid IN (SELECT latest_row FROM latest)
),
given AS (
    SELECT system, task_id, trial, id, body, false AS is_ruling FROM expert_scores WHERE run = $run
    QUALIFY id = max(id) OVER (PARTITION BY system, task_id, trial, rater)
    UNION ALL
    SELECT system, task_id, trial, id, body, true FROM rulings WHERE run = $run
    QUALIFY id = max(id) OVER (PARTITION BY system, task_id, trial) AND (body ->> 'withdrawn') IS DISTINCT FROM 'true'
),
people AS (
    SELECT system, task_id, trial, list((
        is_ruling, body, coalesce((body ->> 'output_sha256') = output_sha256, true),
        coalesce((body ->> 'gold_sha256') = gold_sha256, true)
    ) ORDER BY is_ruling, id) AS records
    FROM given JOIN chosen USING (system, task_id, trial) GROUP BY ALL
),
sampled AS (
    SELECT system, task_id, trial, bit_xor(hash(sample)) AS samples, bool_or(code NOT NULL) AS drawn
    FROM sample_cells WHERE run = $run GROUP BY ALL
),
told AS (
    SELECT system, task_id, trial, body ->> 'group' AS task, (body ->> 'length')::DOUBLE AS length
    FROM answers WHERE run = $run AND $with_items
)
SELECT run, system, task_id, trial, coalesce(told.task, parts."group", task_id) AS task, module, language,
    gold_sha256 AS gold, output_sha256 AS output,
    CASE WHEN gold NOT NULL AND output != $no_output THEN hash(task_id, gold, output) ELSE hash(run, system, task_id, trial) END AS twin,
    coalesce(row, -1) AS verdict_row, latest_row NOT NULL AND row IS NULL AS stale,
    coalesce(status, 'unjudged') AS judge_status, coalesce(round($shift + $stretch * final_score, 10), 'nan') AS judged,
    coalesce(array_to_string(rules, chr(10)), '') AS judge_rules,
    coalesce(array_to_string(parts.proved_rules, chr(10)), '') AS proved_rules, reason,
    coalesce(provisional, false) AS provisional, coalesce(sealed, false) AS sealed,
    coalesce(array_to_string([each."check" FOR each IN parts.unread], chr(10)), '') AS unread,
    coalesce(len(parts.flags) > 0 OR 'unknown' IN [each.status FOR each IN parts.findings], false) AS doubtful,
    parts.outcome, coalesce(parts.assessed, 0) AS assessed, coalesce(round($shift + $stretch * raw_score, 10), 'nan') AS raw_score,
    hash([each FOR each IN parts.findings IF each.status != 'pass'], len(parts.deductions) > 0, parts.proposal IS NULL) AS faults,
    coalesce(parts.details.items.earned / parts.details.items.possible, 'nan') AS items_met,
    coalesce(told.length, parts.length, 'nan') AS length,
    coalesce(parts.cost_usd, 'nan') AS cost_usd, coalesce(parts.latency_s, 'nan') AS latency_s,
    CASE WHEN parts.proposal IS NULL THEN 0 ELSE coalesce(parts.proposal.cost_usd, 'nan') END AS judge_cost,
    gold_revision, rubric_sha256, prompt_sha256, parts.rubric NOT NULL AS has_rubric,
    coalesce(parts.components, '{}') AS components, coalesce(parts.signals, '{}') AS signals,
    coalesce(samples, 0) AS samples, coalesce(drawn, false) AS drawn, records
FROM chosen
LEFT JOIN latest USING (system, task_id, trial)
LEFT JOIN judged ON row = latest_row AND coalesce(seen_gold = gold_sha256, true) AND coalesce(seen_output = output_sha256, true)
    AND NOT (status = 'missing' AND output_sha256 NOT NULL)
LEFT JOIN people USING (system, task_id, trial)
LEFT JOIN sampled USING (system, task_id, trial)
LEFT JOIN told USING (system, task_id, trial)
ORDER BY sort_key, task_id, system, trial;
