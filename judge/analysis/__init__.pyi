from .agreement import Agreement as Agreement, agree as agree
from .audit.baselines import AuditBaseline as AuditBaseline, audit_baseline as audit_baseline, scale_of as scale_of
from .audit.charges import charges_of as charges_of
from .audit.queue import Audit as Audit, AuditedCell as AuditedCell, audit_runs as audit_runs
from .audit.reasons import (
    experts_mean as experts_mean,
    kind_words as kind_words,
    reasons_for as reasons_for,
)
from .browsing import CellPage as CellPage, Selection as Selection, browse as browse
from .calibration import CalibratedRuns as CalibratedRuns, calibrate_runs as calibrate_runs
from .cell_reasons import (
    CellReasons as CellReasons,
    reasons_at as reasons_at,
    reasons_in as reasons_in,
    reasons_of as reasons_of,
)
from .comparison.changes import ScoreChange as ScoreChange
from .comparison.costs import cost_of as cost_of, latency_of as latency_of
from .comparison.runs import Comparison as Comparison, compare_in as compare_in, compare_runs as compare_runs
from .estimates import (
    RunEstimate as RunEstimate,
    SystemDifference as SystemDifference,
    SystemEstimate as SystemEstimate,
    estimate_runs as estimate_runs,
)
from .estimation import FEWEST_ROUGH as FEWEST_ROUGH, Estimated as Estimated, compare as compare, estimate as estimate
from .figures.caveats import (
    card_warnings as card_warnings,
    run_caveats as run_caveats,
    unread_in as unread_in,
)
from .figures.criteria import CriterionFigure as CriterionFigure
from .figures.figure import (
    BASIS_MEANINGS as BASIS_MEANINGS,
    BASIS_WORDS as BASIS_WORDS,
    TRUST_WORDS as TRUST_WORDS,
    Figure as Figure,
    figure_of as figure_of,
)
from .figures.gaps import Gap as Gap
from .figures.judges import judges_side_by_side as judges_side_by_side
from .figures.ranking import Figures as Figures, load_figures as load_figures
from .item_agreement import ItemAgreement as ItemAgreement
from .labels import labels_of as labels_of, points_only as points_only
from .loading import load_pooled as load_pooled, load_scores as load_scores
from .metrics import Metric as Metric, taught_cells as taught_cells
from .modes.explanation import (
    ExplainedMode as ExplainedMode,
    Explanation as Explanation,
    ModeRate as ModeRate,
    explain_runs as explain_runs,
)
from .modes.losses import FailedCell as FailedCell, failed_cells as failed_cells
from .modes.rates import ModeChange as ModeChange, mode_changes as mode_changes
from .notes import (
    doubts_of as doubts_of,
    estimate_notes as estimate_notes,
    how_to_get_scores as how_to_get_scores,
    scorable_cells as scorable_cells,
    table_notes as table_notes,
)
from .pairwise.faults import DisputedPair as DisputedPair, PairJudge as PairJudge, disputed_pairs as disputed_pairs
from .pairwise.ratings import EloGap as EloGap, Ratings as Ratings, rate_systems as rate_systems
from .pairwise.sampling import (
    DealtBallot as DealtBallot,
    PairSample as PairSample,
    dealt_ballots as dealt_ballots,
    sample_pairs as sample_pairs,
)
from .people import Source as Source
from .samples import sample_runs as sample_runs
from .standing import (
    CellStanding as CellStanding,
    Standing as Standing,
    cells_of as cells_of,
    load_standing as load_standing,
)
from .table import ScoreTable as ScoreTable, pass_line as pass_line
