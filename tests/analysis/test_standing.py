from tests.support.cells import write_files


def test_a_judge_on_another_scale_is_not_averaged_raw_with_the_experts(cli, tmp_path):
    files = {"j.csv": "task_id,judge,score\na,m,5\nb,m,3\nc,m,1\n", "e.csv": "task_id,rater,score\na,anna,70\n"}
    write_files(tmp_path, files)
    for file, role, scale in (("j.csv", "judge", "1:5"), ("e.csv", "expert", "0:100")):
        cli("import", "scores", tmp_path / file, "--run", "r", "--as", role, "--scale", scale, "--workspace", tmp_path)
    [run] = cli.json("report", "r", "--workspace", tmp_path)["runs"]
    assert [cell["final_score"] for cell in run["cells"]] == [70, 50, 0]


def test_a_judge_that_matches_the_experts_on_another_scale_has_no_error(cli, tmp_path):
    marks = list(enumerate([1, 2, 3, 4, 5] * 6))
    judged = "".join(f"t{task},{name},{25 * (mark - 1)}\n" for name in "mn" for task, mark in marks)
    rated = "".join(f"t{task},anna,{mark}\n" for task, mark in marks)
    write_files(tmp_path, {"j.csv": f"task_id,judge,score\n{judged}", "e.csv": f"task_id,rater,score\n{rated}"})
    for file, role, scale in (("j.csv", "judge", "0:100"), ("e.csv", "expert", "1:5")):
        cli("import", "scores", tmp_path / file, "--run", "r", "--as", role, "--scale", scale, "--workspace", tmp_path)
    agreement = cli.json("agree", "r", "--workspace", tmp_path)
    assert [judge["total"]["mae"]["value"] for judge in agreement["judges"].values()] == [0, 0]
    assert cli.json("calibrate", "r", "--workspace", tmp_path)["mae"]["raw"] == 0
    assert cli.json("audit", "r", "--workspace", tmp_path)["cells"] == []
