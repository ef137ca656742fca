"""Import a file of scores, and deal the cells that it declines to other experts."""

from functools import partial

from judge.experts.queues import passed_on
from judge.importing import import_score_file

import_scores = partial(import_score_file, passed_on)
