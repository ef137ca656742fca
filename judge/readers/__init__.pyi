from .contract.deliveries import Contract as Contract, check_contract as check_contract
from .contract.packages import CONTENT_TYPES as CONTENT_TYPES, Package as Package
from .contract.scrubbing import scrubbed as scrubbed
from .corpus.citations import Citation as Citation, find_citations as find_citations
from .corpus.claims import Claims as Claims, Support as Support
from .corpus.identifiers import identifiers as identifiers
from .corpus.index import Corpus as Corpus, index_pdf as index_pdf
from .corpus.near_quotes import (
    figures_agree as figures_agree,
    is_condensed as is_condensed,
    is_of_lines as is_of_lines,
    nearly_stands as nearly_stands,
    runs_over as runs_over,
    stands_respelled as stands_respelled,
)
from .corpus.places import (
    CorpusPlace as CorpusPlace,
    on_page as on_page,
    page_readings as page_readings,
    search as search,
    stated_places as stated_places,
)
from .corpus.quotations import Quotation as Quotation, find_quotations as find_quotations
from .documents.content import Document as Document
from .documents.copies import DocumentDifference as DocumentDifference, difference as difference
from .documents.outline import Outline as Outline, outline_of_text as outline_of_text
from .documents.pages import PageCount as PageCount, count_pages as count_pages
from .documents.query_log import find_query_log as find_query_log
from .documents.sources import Sources as Sources, find_sources as find_sources
from .drawing import Drawing as Drawing, draw as draw, page_image as page_image
from .files.content import (
    FileContent as FileContent,
    UnreadPart as UnreadPart,
    file_types as file_types,
    is_native as is_native,
    type_of as type_of,
)
from .files.excel import XlsxFile as XlsxFile
from .files.pdf import PdfFile as PdfFile
from .files.slides import PptxFile as PptxFile
from .files.views import ContentView as ContentView, SheetCell as SheetCell, SheetView as SheetView
from .files.word import DocxFile as DocxFile
from .office.discovery import find_libreoffice as find_libreoffice
from .table_files import read_table as read_table, read_tables as read_tables
from .workbooks.addresses import (
    LAST_COLUMN as LAST_COLUMN,
    LAST_ROW as LAST_ROW,
    Address as Address,
    Position as Position,
    a1 as a1,
    parse_position as parse_position,
)
from .workbooks.contents import Contents as Contents, ErrorValue as ErrorValue, Sheet as Sheet, Value as Value
from .workbooks.differences import (
    SheetDifference as SheetDifference,
    differences as differences,
    same_entry as same_entry,
)
from .workbooks.expectations import Outcome as Outcome, Search as Search, Trial as Trial
from .workbooks.faults import Faults as Faults, FormulaFault as FormulaFault, find_faults as find_faults
from .workbooks.formula_engines import FormulaEngine as FormulaEngine, InputChange as InputChange
from .workbooks.inputs import Inputs as Inputs
from .workbooks.labels import labels_of as labels_of
from .workbooks.liveness import Liveness as Liveness, LivenessResult as LivenessResult
from .workbooks.reading import read_contents as read_contents
from .workbooks.targets import TargetValue as TargetValue, date_serial as date_serial
from .workbooks.values import brief as brief
from .workbooks.workbook import Workbook as Workbook, read_workbook as read_workbook
