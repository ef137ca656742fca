from .cases import prepare as prepare
from .entries import corpus_of as corpus_of, job_of as job_of
from .explanations import (
    open_doubts as open_doubts,
    unread_checks as unread_checks,
    unread_note as unread_note,
)
from .judging.definitions import example_text as example_text, judge_options as judge_options
from .judging.judges import LlmJudge as LlmJudge
from .judging.panels import Inquiry as Inquiry, Opinion as Opinion, Panel as Panel
from .pairs.choosing import choose_pairs as choose_pairs, system_names as system_names
from .pairs.judging import PairsToJudge as PairsToJudge
from .pipeline import inspected_cells as inspected_cells, plan_run as plan_run, score_run as score_run
from .questions.conditions import ConditionsQuestion as ConditionsQuestion
from .questions.forms import Form as Form
from .questions.question import PartNote as PartNote, Question as Question
from .questions.replies import REASON as REASON, object_of as object_of, text_of as text_of
from .questions.sections import Section as Section, sections_of as sections_of
from .rates.breakdown import breakdowns as breakdowns
from .rates.repeats import reliability as reliability
from .rates.shares import pass_fail_top as pass_fail_top, passes as passes, rate as rate
from .results import ScoreOptions as ScoreOptions, Scoring as Scoring
from .rules.decisions import CellDecision as CellDecision, proved_zero as proved_zero, totalled as totalled
from .rules.items import ticked_components as ticked_components
from .rules.limits import bounded as bounded
from .rules.metrics import (
    DEFAULT_BANDS as DEFAULT_BANDS,
    GOOD_SCORE as GOOD_SCORE,
    Metrics as Metrics,
    Summary as Summary,
    summarize as summarize,
    summarize_rows as summarize_rows,
)
from .rules.points import raw_score as raw_score
from .rules.totals import ZERO_RULES as ZERO_RULES, expert_total as expert_total, gives_zero as gives_zero
from .staleness import is_current as is_current
from .validation import validate_workspace as validate_workspace
from .verdicts import CellInfo as CellInfo, Inspected as Inspected, build_verdict as build_verdict, unscored as unscored
