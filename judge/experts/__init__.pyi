from .carrying import (
    EditedCard as EditedCard,
    carry_runs as carry_runs,
    confirm as confirm,
    waiting_cards as waiting_cards,
)
from .gold_wording import (
    GoldLine as GoldLine,
    GoldSection as GoldSection,
    gold_sections as gold_sections,
    name_in_words as name_in_words,
)
from .imports import import_scores as import_scores
from .names import split_names as split_names
from .pass_fail import make_pass_fail as make_pass_fail, pass_fail_codes as pass_fail_codes
from .product_names import sampled_names as sampled_names
from .queues import (
    Assignment as Assignment,
    Declined as Declined,
    declined_note as declined_note,
    declines as declines,
    expert_queue as expert_queue,
    passed_on as passed_on,
)
from .rule_wording import (
    check_label as check_label,
    expert_zeros as expert_zeros,
    own_subject as own_subject,
    record_lines as record_lines,
    rule_label as rule_label,
    subject_label as subject_label,
)
from .rulings import (
    NewerRuling as NewerRuling,
    WrongGold as WrongGold,
    record_ruling as record_ruling,
    withdraw_ruling as withdraw_ruling,
    wrong_gold as wrong_gold,
)
from .scales import Scale as Scale
from .sheet_work import blind_copy as blind_copy
from .sheets import check_sheet_path as check_sheet_path, write_sheet as write_sheet
from .twins import (
    Borrowed as Borrowed,
    borrowed_scores as borrowed_scores,
    known_note as known_note,
    scored_alike as scored_alike,
)
from .vote_sheets import write_vote_sheet as write_vote_sheet
