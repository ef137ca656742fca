def test_a_task_s_id_reaches_no_prompt(cli, tmp_path):
    (tmp_path / "t.csv").write_text("id,prompt,answer,reference\ngigachat-q0,Capital of Peru?,Cusco,Lima\n")
    calls = tmp_path / "calls.jsonl"
    cli("score", tmp_path / "t.csv", "--model", "hosted_vllm/m", "--calls-out", calls, "--workspace", tmp_path)
    assert "Capital of Peru?" in calls.read_text("utf-8") and "gigachat" not in calls.read_text("utf-8")
