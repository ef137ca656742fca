from .encodings import decode as decode, decode_in_blocks as decode_in_blocks, read_text as read_text
from .haystack import (
    Haystack as Haystack,
    Hit as Hit,
    Value as Value,
    is_common as is_common,
    is_exact as is_exact,
    is_wording as is_wording,
    scaled as scaled,
    trace as trace,
)
from .languages import detect_language as detect_language, evident_language as evident_language
from .layout import (
    Span as Span,
    TextTable as TextTable,
    find_tables as find_tables,
    line_at as line_at,
    sentence_at as sentence_at,
    sentences as sentences,
)
from .numbers import Number as Number
from .overlap import Overlap as Overlap, word_overlap as word_overlap
from .plain import Plain as Plain, without_comments as without_comments
from .quotes import (
    contains_quote as contains_quote,
    letters_and_digits as letters_and_digits,
    span_in as span_in,
    stands_in as stands_in,
)
from .reasoning import has_unclear_reasoning as has_unclear_reasoning, without_reasoning as without_reasoning
from .references import (
    ORDINAL_PAGES as ORDINAL_PAGES,
    PAGE_HEADING as PAGE_HEADING,
    PAGE_LIST as PAGE_LIST,
    PAGES as PAGES,
)
from .scans import Scan as Scan
from .tables.delimited import delimiter_of as delimiter_of, read_delimited as read_delimited
from .tables.json_lines import read_json_lines as read_json_lines, whole_characters as whole_characters
from .tables.paths import leaves as leaves, structure_in as structure_in, value_at as value_at
from .tables.table import (
    GridRow as GridRow,
    Row as Row,
    ShownMoment as ShownMoment,
    ShownNumber as ShownNumber,
    Table as Table,
    cell_text as cell_text,
    column_key as column_key,
    find_header as find_header,
    is_blank as is_blank,
    table_from_grid as table_from_grid,
    without_blank_rows as without_blank_rows,
)
from .tables.writing import csv_bytes as csv_bytes, fit_for_cell as fit_for_cell
from .units import unit_at as unit_at, unit_of_name as unit_of_name
from .words import LOOKALIKES as LOOKALIKES, forms as forms, russian_analyser as russian_analyser, stem as stem
