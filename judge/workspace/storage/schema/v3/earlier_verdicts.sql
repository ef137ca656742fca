-- Format 1 did not say which findings are proved. Those of the checks that read prose were not.
UPDATE verdicts SET body = json_merge_patch(body, json_object('findings', [
    json_merge_patch(finding, json_object('proved', (finding ->> 'status') != 'unknown' AND (finding ->> 'check') NOT IN (
        'facts', 'distractors', 'expected', 'needle', 'unanswerable', 'grounded', 'nl_assertions', 'anchor_document',
        'required_citations', 'external_knowledge_forbidden', 'min_sources', 'must_include_query_log'
    )))
    FOR finding IN json_extract(body, '$.findings[*]')
]))
WHERE json_exists(body, '$.findings[0]') AND NOT json_exists(body, '$.findings[0].proved');

-- Neither it nor the verdicts on agents in format 2 listed faults. Where no model judged, they are the failed findings.
UPDATE verdicts SET body = json_merge_patch(body, json_object('deductions', [
    json_object(
        'check', finding -> 'check', 'subject', finding -> 'subject', 'detail', finding -> 'detail',
        'message', finding -> 'message', 'finding', place - 1
    )
    FOR finding, place IN json_extract(body, '$.findings[*]') IF (finding ->> 'status') = 'fail'
]))
WHERE (run IN (SELECT name FROM runs WHERE (runs.body ->> 'kind') = 'agents') OR NOT json_exists(body, '$.deductions'))
    AND (body ->> 'proposal') IS NULL;
