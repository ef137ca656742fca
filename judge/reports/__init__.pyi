from .blocks import ReportTable as ReportTable, share as share, shown as shown
from .cell_rows import cell_names as cell_names
from .contents import Report as Report
from .flat_cells import flat_cells as flat_cells
from .leaderboard import (
    criteria_table as criteria_table,
    gap_reading as gap_reading,
    metric_name as metric_name,
    ranking_notes as ranking_notes,
    ranking_table as ranking_table,
)
from .ratings import ratings_section as ratings_section
from .rendering import render as render
from .sections import (
    breakdown_tables as breakdown_tables,
    cells_counted as cells_counted,
    parts_tables as parts_tables,
    sources_in_words as sources_in_words,
)
