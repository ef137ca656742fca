"""The warning that follows a gold card which a lead ruled wrong, until it is mended."""

from judge.errors import listed
from judge.messages import _
from judge.workspace import Store, blamed_cards


def wrong_card_warning(store: Store, run: str) -> str | None:
    if tasks := dict.fromkeys(ruling.task_id for ruling in blamed_cards(store, run)):
        return _(
            "{run} is scored with gold cards that a lead ruled wrong: {tasks}. Mend them and score it again.",
            run=run,
            tasks=listed(tasks),
        )
    return None
