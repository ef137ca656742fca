"""The names that a blind expert must not see, on a page or in a sheet."""

from judge.errors import InputError
from judge.workspace import Store, Workspace, drawn_cells, read_ballots, stored_source


def sampled_names(workspace: Workspace, store: Store) -> list[str]:
    """Every name of every sampled product. One masked in its own product's work alone would give that work away."""
    keys = [drawn.key for drawn in drawn_cells(store)]
    keys += [side.key for ballot in read_ballots(store) for side in (ballot.a, ballot.b)]
    # A lone table's system is its file's name, which is mostly a topic and tells no product from another.
    names = systems if len(systems := {key.system for key in keys}) > 1 else set()
    for run in {key.run for key in keys}:
        try:
            names.update(stored_source(workspace, run, store).product_names)
        except (InputError, OSError):  # Its cells are not shown, and must not hold up the others.
            names.add(run)
    return sorted(names)
