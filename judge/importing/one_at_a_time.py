"""An import compares a file with what is stored and then writes the difference, so two must not overlap."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import wraps
from typing import ParamSpec, TypeVar

from judge.errors import InputError
from judge.workspace import Workspace

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
WAIT_SECONDS = 600


def one_at_a_time(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make an import wait for any other into the workspace that is among its arguments."""

    @wraps(function)
    def locked(*args: Parameters.args, **options: Parameters.kwargs) -> Result:
        from filelock import FileLock, Timeout

        workspace = next(each for each in (*args, *options.values()) if isinstance(each, Workspace))
        with ExitStack() as held:
            with suppress(OSError):  # Where no lock can be made, the store says what is wrong with the folder.
                try:
                    held.enter_context(FileLock(workspace.cache_dir / "import.lock", timeout=WAIT_SECONDS))
                except Timeout:
                    raise InputError(f"{workspace.root}: another import is still running; wait for its end.") from None
            return function(*args, **options)

    return locked
