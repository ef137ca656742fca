from .files import (
    entries as entries,
    file_sha256 as file_sha256,
    files_under as files_under,
    is_litter as is_litter,
    json_bytes as json_bytes,
    natural_order as natural_order,
    portable_name as portable_name,
    write_whole as write_whole,
)
from .formats.answers import AnswerRow as AnswerRow
from .formats.card_edits import edits_between as edits_between
from .formats.conversations import PRODUCT_ROLES as PRODUCT_ROLES, read_turns as read_turns, role_of as role_of
from .formats.findings import (
    PROSE_CHECKS as PROSE_CHECKS,
    Claim as Claim,
    Deduction as Deduction,
    FactAnswer as FactAnswer,
    Finding as Finding,
    FindingAnswer as FindingAnswer,
    Unread as Unread,
)
from .formats.gold import (
    FILES_BY_MODULE as FILES_BY_MODULE,
    GOLD_KEYS as GOLD_KEYS,
    MODULE_BY_PREFIX as MODULE_BY_PREFIX,
    ExpectedValue as ExpectedValue,
    GoldCard as GoldCard,
    InvalidCard as InvalidCard,
    Scenario as Scenario,
    load_card as load_card,
    module_of as module_of,
    split_address as split_address,
)
from .formats.judges import (
    TAUGHT_FILE as TAUGHT_FILE,
    JudgeDefinition as JudgeDefinition,
    ScoredExample as ScoredExample,
    cell_mark as cell_mark,
    read_definition as read_definition,
)
from .formats.limits import MB as MB, Limits as Limits
from .formats.loading import Model as Model, digest as digest, load_mapping as load_mapping, validated as validated
from .formats.modes import (
    MODE_PREFIX as MODE_PREFIX,
    Mode as Mode,
    first_repeat as first_repeat,
    read_modes as read_modes,
)
from .formats.own_checks import PluginCode as PluginCode
from .formats.replies import NoReply as NoReply, UnknownReply as UnknownReply, read_reply as read_reply
from .formats.results import (
    BLIND as BLIND,
    CHECKS_JUDGE as CHECKS_JUDGE,
    CORRECTED as CORRECTED,
    FORMAT_ZEROS as FORMAT_ZEROS,
    OPEN as OPEN,
    AboutCell as AboutCell,
    Case as Case,
    CellKey as CellKey,
    Closure as Closure,
    ConditionAnswer as ConditionAnswer,
    ExpertScore as ExpertScore,
    Fabrication as Fabrication,
    Flag as Flag,
    JudgeInfo as JudgeInfo,
    PageImage as PageImage,
    Passage as Passage,
    Proposal as Proposal,
    Ruling as Ruling,
    RunInfo as RunInfo,
    Status as Status,
    Verdict as Verdict,
)
from .formats.rubric import (
    DEFAULT_RUBRIC as DEFAULT_RUBRIC,
    UNASKED_CHECKS as UNASKED_CHECKS,
    CheckEffect as CheckEffect,
    Component as Component,
    Rubric as Rubric,
    load_rubric as load_rubric,
)
from .formats.runs import NA_REASONS as NA_REASONS, RunRecord as RunRecord
from .formats.settings import (
    JUDGE_NAME as JUDGE_NAME,
    JUDGE_NAME_RULE as JUDGE_NAME_RULE,
    ModelSettings as ModelSettings,
    Price as Price,
    Settings as Settings,
)
from .formats.spelling import near_miss as near_miss
from .masking import MASK as MASK, Masker as Masker, neutral_file_name as neutral_file_name
from .output_files import OutputFile as OutputFile
from .plugins import (
    DECLARED as DECLARED,
    DeclaredCheck as DeclaredCheck,
    Plugins as Plugins,
    checks_in as checks_in,
    declared_in as declared_in,
    failure_in as failure_in,
)
from .root import Workspace as Workspace
from .runs import (
    ANSWER_NAMES as ANSWER_NAMES,
    RECORD as RECORD,
    Output as Output,
    Run as Run,
    cell_files as cell_files,
    matches as matches,
    open_run as open_run,
    read_output as read_output,
    record_path as record_path,
)
from .sealing import Sealing as Sealing, broken_seal as broken_seal, seal_run as seal_run
from .sources.cells import CellRef as CellRef, CellSource as CellSource, SourceCell as SourceCell
from .sources.opening import (
    open_source as open_source,
    open_stored_cell as open_stored_cell,
    stored_source as stored_source,
)
from .sources.storing import check_run_name as check_run_name, store_answers as store_answers
from .sources.tables import TableSource as TableSource
from .storage.alignments import (
    Alignment as Alignment,
    ErrorChange as ErrorChange,
    TaskSide as TaskSide,
    add_sides as add_sides,
    judge_history as judge_history,
    read_alignments as read_alignments,
    read_sides as read_sides,
    save_alignment as save_alignment,
)
from .storage.answers import (
    RowChanges as RowChanges,
    find_row as find_row,
    read_rows as read_rows,
    row_ids as row_ids,
    spooled as spooled,
    systems_of as systems_of,
    write_rows as write_rows,
)
from .storage.calibrations import (
    Errors as Errors,
    StoredCalibration as StoredCalibration,
    read_calibrations as read_calibrations,
    save_calibration as save_calibration,
)
from .storage.cards import (
    Carry as Carry,
    blamed_cards as blamed_cards,
    mark_carried as mark_carried,
    read_cards as read_cards,
    write_cards as write_cards,
)
from .storage.cell_records import (
    VerdictWithGold as VerdictWithGold,
    cell_rulings as cell_rulings,
    cell_scores as cell_scores,
    raters as raters,
    task_verdicts as task_verdicts,
    verdicts_with_gold as verdicts_with_gold,
)
from .storage.database import WAIT_SECONDS as WAIT_SECONDS, insert as insert, now as now
from .storage.deals import deals_of as deals_of, withdraw_deal as withdraw_deal, withdrawn_codes as withdrawn_codes
from .storage.expert_events import (
    EventKind as EventKind,
    ExpertEvent as ExpertEvent,
    expert_events as expert_events,
    write_events as write_events,
)
from .storage.exports import export_lines as export_lines, import_export as import_export, is_export as is_export
from .storage.faults import StoreBusy as StoreBusy, is_disk_full as is_disk_full
from .storage.items import Item as Item, read_items as read_items, write_items as write_items
from .storage.jobs import (
    JobKind as JobKind,
    JobProgress as JobProgress,
    JobTask as JobTask,
    ScoringJob as ScoringJob,
    claim_job as claim_job,
    find_job as find_job,
    open_jobs as open_jobs,
    recent_jobs as recent_jobs,
    save_job as save_job,
)
from .storage.modes import (
    modes_files as modes_files,
    modes_for_experts as modes_for_experts,
    modes_of as modes_of,
    read_tags as read_tags,
    save_modes as save_modes,
)
from .storage.rubric_changes import (
    WHOLE_RUN as WHOLE_RUN,
    mark_rubric_changes as mark_rubric_changes,
    rubric_terms as rubric_terms,
)
from .storage.samples import (
    Candidate as Candidate,
    DrawnCell as DrawnCell,
    drawn_cells as drawn_cells,
    errored_cells as errored_cells,
    is_drawn as is_drawn,
    save_sample as save_sample,
)
from .storage.store import (
    LEAST_COVERAGE as LEAST_COVERAGE,
    CellState as CellState,
    Store as Store,
    add_cells as add_cells,
    append as append,
    begin_scoring as begin_scoring,
    write_cells as write_cells,
    write_run as write_run,
    write_scoring as write_scoring,
    write_verdicts as write_verdicts,
)
from .storage.twins import (
    NO_OUTPUT as NO_OUTPUT,
    runs_scored_by_experts as runs_scored_by_experts,
    twin_cells as twin_cells,
)
from .storage.verdict_rows import (
    LARGE_RUN as LARGE_RUN,
    PAGE_ROWS as PAGE_ROWS,
    brief as brief,
    latest_rows as latest_rows,
    settled_rows as settled_rows,
    stamped_rows as stamped_rows,
    verdicts_in_rows as verdicts_in_rows,
)
from .storage.votes import (
    Ballot as Ballot,
    PairSide as PairSide,
    Vote as Vote,
    VotedCell as VotedCell,
    VoteKind as VoteKind,
    VoterRole as VoterRole,
    Winner as Winner,
    latest_votes as latest_votes,
    read_ballots as read_ballots,
    save_ballots as save_ballots,
    voted_cells as voted_cells,
    voted_runs as voted_runs,
    write_votes as write_votes,
)
from .suites import Suite as Suite, Task as Task
