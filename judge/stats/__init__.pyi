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
    Codes as Codes,
    EarlierScores as EarlierScores,
    Floats as Floats,
    Mask as Mask,
    cells_from as cells_from,
    scale_of as scale_of,
)
from .calibration.conformal import FEWEST_ERRORS as FEWEST_ERRORS
from .calibration.fitting import (
    Calibration as Calibration,
    calibrate as calibrate,
    constant_predictions as constant_predictions,
)
from .calibration.maps import ScoreMap as ScoreMap, fit_map as fit_map
from .estimation.comparisons import (
    Contestant as Contestant,
    holm as holm,
    lead_between as lead_between,
    lead_over as lead_over,
)
from .estimation.differences import Difference as Difference, paired_difference as paired_difference
from .estimation.intervals import Interval as Interval
from .estimation.means import Estimate as Estimate, estimate as estimate
from .estimation.shares import share_interval as share_interval
from .ratings.battles import Battles as Battles
from .ratings.elo import elo_ratings as elo_ratings
from .ratings.preferences import predict_votes as predict_votes
from .sampling.dealing import deal as deal
from .sampling.drawing import draw as draw
