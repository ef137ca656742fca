from .agreement.association import Association as Association, association as association
from .agreement.contests import (
    FEWEST_PAIRED_TASKS as FEWEST_PAIRED_TASKS,
    cells_to_tell as cells_to_tell,
    contest as contest,
    held_out as held_out,
)
from .agreement.decisions import Decisions as Decisions, decisions as decisions
from .agreement.reliability import Reliability as Reliability, harshness as harshness, reliability as reliability
from .agreement.replacement import EPSILON as EPSILON, AltTest as AltTest, alt_test as alt_test
from .agreement.resampling import Statistic as Statistic
from .agreement.trust import Trust as Trust, assess_trust as assess_trust
from .agreement.verbosity import LengthBias as LengthBias, length_bias as length_bias
from .calibration.cells import (
    CellArrays as CellArrays,
    Codes as Codes,
    Floats as Floats,
    Mask as Mask,
    scale_of as scale_of,
)
from .calibration.conformal import FEWEST_ERRORS as FEWEST_ERRORS
from .calibration.design import row_means as row_means
from .calibration.fitting import (
    Calibration as Calibration,
    calibrate_cells as calibrate_cells,
    constant_predictions as constant_predictions,
)
from .calibration.maps import ScoreMap as ScoreMap, fit_map as fit_map
from .calibration.surprises import robust_deviation as robust_deviation, surprises as surprises
from .estimation.comparisons import (
    ROUNDING as ROUNDING,
    Contestant as Contestant,
    Lead as Lead,
    holm as holm,
    lead_over as lead_over,
)
from .estimation.completion import CompletedRun as CompletedRun, complete as complete
from .estimation.differences import Difference as Difference, paired_difference as paired_difference
from .estimation.intervals import Interval as Interval
from .estimation.shares import over_tasks as over_tasks, share_interval as share_interval
from .ratings.battles import Battles as Battles
from .ratings.elo import elo_ratings as elo_ratings
from .ratings.preferences import predict_votes as predict_votes
from .sampling.dealing import deal as deal
from .sampling.drawing import draw as draw
from .sampling.randomness import rank_sum_z as rank_sum_z
