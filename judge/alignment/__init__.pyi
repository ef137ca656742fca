from .history import alignment_verdict as alignment_verdict, judge_versions as judge_versions
from .loop import align_judge as align_judge, plan_alignment as plan_alignment
