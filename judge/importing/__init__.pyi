from .answers.importing import (
    TABLE_SUFFIXES as TABLE_SUFFIXES,
    ImportedAnswers as ImportedAnswers,
    import_answers as import_answers,
    refuse_loss as refuse_loss,
    table_path as table_path,
)
from .logs.importing import import_logs as import_logs
from .problems import Invalid as Invalid, invalid_lines as invalid_lines
from .scores.building import GivenPoints as GivenPoints, SeenCell as SeenCell, build_expert_score as build_expert_score
from .scores.columns import COMPONENTS as COMPONENTS, criterion_named as criterion_named, is_total as is_total
from .scores.importing import import_score_file as import_score_file, preview_scores as preview_scores
from .scores.scales import parse_scale as parse_scale
from .scores.targets import ImportTarget as ImportTarget
from .scores.values import rules_of as rules_of
from .several_runs import (
    gather_runs as gather_runs,
    plan_runs as plan_runs,
    score_runs as score_runs,
    scratch_copy as scratch_copy,
)
from .votes.importing import import_votes as import_votes
