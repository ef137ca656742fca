import subprocess
import sys

from judge.workspace import Store, Workspace
from tests.support.cells import write_files


def test_imports_of_one_file_at_once_store_it_once(tmp_path, cli):
    table = "id,answer,expected\n" + "".join(f"{n},Lima,Lima\n" for n in range(1500))
    scores = "task_id,rater,total\n" + "".join(f"{n},anna,{n % 2 * 100}\n" for n in range(1500))
    write_files(tmp_path, {"t.csv": table, "scores.csv": scores})
    cli("score", tmp_path / "t.csv", "--workspace", tmp_path)
    words = [sys.executable, "-m", "judge", "import", "scores", "scores.csv", "--run", "t", "--as", "expert"]
    started = [subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [each.wait() for each in started] == [0, 0, 0]
    assert len(Store(Workspace(tmp_path).database).expert_scores("t", history=True)) == 1500
