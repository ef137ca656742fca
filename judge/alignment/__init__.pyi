from .history import alignment_verdict as alignment_verdict, judge_versions as judge_versions
from .loop import align_judge as align_judge, plan_alignment as plan_alignment
from .modes.tagging import (
    draft_path as draft_path,
    draft_rubric as draft_rubric,
    plan_modes as plan_modes,
    tag_modes as tag_modes,
)
