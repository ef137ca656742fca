from tests.support.cells import write_files


def test_a_folder_does_not_take_the_place_of_its_namesake_that_experts_scored(cli, tmp_path, monkeypatch):
    files = {f"{month}/acme/R1/answer.md": f"It is 5, in {month}." for month in ("june", "july")}
    files |= {"gold/R1.json": {"facts": {"limit": 5}}, "scores.csv": "task_id,rater,total\nR1,anna,80\n"}
    monkeypatch.chdir(write_files(tmp_path, files))
    cli("score", "july/acme")
    cli("score", "june/acme")
    cli("import", "scores", "scores.csv", "--run", "acme", "--as", "expert")
    assert "experts have scored it" in cli("score", "july/acme", code=2).stderr
    (tmp_path / "june").rename(tmp_path / "archive")
    cli("score", "archive/acme")
