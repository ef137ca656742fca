from .api import (
    agree as agree,
    audit as audit,
    cells as cells,
    explain as explain,
    import_scores as import_scores,
    pairwise as pairwise,
    ranking as ranking,
    score as score,
)
from .checks.cell import Cell as Cell
from .checks.registry import ask as ask, check as check, failed as failed, passed as passed, unknown as unknown
from .errors import InputError as InputError
from .stats.calibration.fitting import calibrate as calibrate
from .stats.estimation.means import estimate as estimate
