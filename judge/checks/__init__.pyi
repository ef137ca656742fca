from .answer_wording import question_in as question_in
from .cell import Cell as Cell
from .execution.executors import LocalExecutor as LocalExecutor
from .execution.opening import open_executor as open_executor
from .inspection.cache import code_sha256 as code_sha256
from .inspection.inspection import (
    Inspection as Inspection,
    Job as Job,
    JudgeMaterial as JudgeMaterial,
    open_cell as open_cell,
)
from .inspection.inspector import (
    Inspector as Inspector,
    Progress as Progress,
    has_own_doubt as has_own_doubt,
    inspect_here as inspect_here,
    is_light as is_light,
)
from .loading import check_gold as check_gold, run_checks as run_checks
