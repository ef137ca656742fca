from .blocks import share as share, shown as shown
from .cell_rows import reason_of as reason_of
from .contents import Report as Report, load_report as load_report
from .flat_cells import flat_cells as flat_cells
from .leaderboard import gap_reading as gap_reading, ranking_notes as ranking_notes, ranking_table as ranking_table
from .ratings import (
    elo_gaps_table as elo_gaps_table,
    pair_judge_table as pair_judge_table,
    ratings_table as ratings_table,
)
from .rendering import render as render
from .sections import sources_in_words as sources_in_words
