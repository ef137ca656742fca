from .blocks import share as share, shown as shown
from .cell_rows import reason_of as reason_of
from .contents import Report as Report, load_report as load_report
from .flat_cells import flat_cells as flat_cells
from .leaderboard import gap_reading as gap_reading, ranking_notes as ranking_notes, ranking_table as ranking_table
from .ratings import ratings_section as ratings_section
from .rendering import render as render
from .sections import sources_in_words as sources_in_words
