-- The deals that touch a run and were not taken back, the newest first. A deal is known by its time.
SELECT created_at, is_pair, list(code ORDER BY code), list_sort(list_distinct(flatten(list(experts))))
FROM (
    SELECT created_at, false AS is_pair, code, [run] AS runs, coalesce(experts, []) AS experts
    FROM sample_cells JOIN samples ON sample = id WHERE code NOT NULL
    UNION ALL SELECT created_at, true, code, [run_a, run_b], [expert] FROM ballots
) ANTI JOIN withdrawn_codes USING (code)
GROUP BY created_at, is_pair HAVING bool_or(list_contains(runs, ?)) ORDER BY created_at DESC
