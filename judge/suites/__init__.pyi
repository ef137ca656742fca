from .agents.environment import Environment as Environment
from .agents.importing import import_trajectories as import_trajectories
from .agents.verdicts import CHECKS as CHECKS
from .collection.answers import Asking as Asking, Collected as Collected
from .collection.workspaces import collect_run as collect_run
from .generation.series import write_series as write_series
from .needles.suites import LONGEST as LONGEST, SHORTEST as SHORTEST, Design as Design, write_needles as write_needles
from .needles.wording import LANGUAGES as LANGUAGES
from .probing.exam import ProbeOptions as ProbeOptions, Prober as Prober
from .probing.results import JudgeResult as JudgeResult, Probe as Probe, ProbeRate as ProbeRate
from .prompts.evaluation import Experiment as Experiment, run_experiment as run_experiment
from .prompts.results import cell_rows as cell_rows, summary_of as summary_of
from .starter import start_empty_workspace as start_empty_workspace, start_workspace as start_workspace
