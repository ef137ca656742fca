from .agreement import Agreement as Agreement, agree as agree
from .audit.charges import charges_of as charges_of
from .audit.queue import Audit as Audit, audit_runs as audit_runs, audit_standings as audit_standings
from .audit.reasons import (
    DEFAULT_GAP as DEFAULT_GAP,
    experts_mean as experts_mean,
    kind_words as kind_words,
    reasons_for as reasons_for,
    scale_of as scale_of,
)
from .browsing import CellPage as CellPage, Selection as Selection, browse as browse, matching_keys as matching_keys
from .calibration import CalibratedRuns as CalibratedRuns, calibrate_runs as calibrate_runs
from .comparison.costs import cost_of as cost_of, latency_of as latency_of
from .comparison.pairs import Comparison as Comparison
from .comparison.runs import compare_runs as compare_runs
from .estimates import RunEstimate as RunEstimate, estimate_runs as estimate_runs
from .figures.caveats import (
    card_warnings as card_warnings,
    run_caveats as run_caveats,
    summary_caveats as summary_caveats,
)
from .figures.gaps import Gap as Gap
from .figures.judges import judges_side_by_side as judges_side_by_side
from .figures.means import (
    BASIS_MEANINGS as BASIS_MEANINGS,
    BASIS_WORDS as BASIS_WORDS,
    TRUST_WORDS as TRUST_WORDS,
    Figure as Figure,
    by_people as by_people,
    counted_figure as counted_figure,
    unmixed as unmixed,
    unmixed_metric as unmixed_metric,
)
from .figures.ranking import Figures as Figures, load_figures as load_figures
from .item_agreement import ItemAgreement as ItemAgreement
from .labels import labels_of as labels_of
from .pairwise.faults import DisputedPair as DisputedPair, PairJudge as PairJudge, disputed_pairs as disputed_pairs
from .pairwise.ratings import EloGap as EloGap, Ratings as Ratings, rate_systems as rate_systems
from .pairwise.sampling import (
    DealtBallot as DealtBallot,
    PairSample as PairSample,
    dealt_ballots as dealt_ballots,
    sample_pairs as sample_pairs,
)
from .pools import Pool as Pool, how_to_get_scores as how_to_get_scores, load_pool as load_pool
from .samples import sample_runs as sample_runs
from .standing import (
    CellStanding as CellStanding,
    Source as Source,
    Standing as Standing,
    load_standing as load_standing,
    on_run_scale as on_run_scale,
)
