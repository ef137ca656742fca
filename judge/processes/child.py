"""The inside of a worker process: it takes pickled jobs on standard input and answers each on standard output."""

import faulthandler
import gc
import os
import pickle
import shutil
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from judge.errors import trouble_in
from judge.messages import _

GRACE_SECONDS = 10


def serve(scratch: str) -> None:
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Native libraries print, and programs that a job starts would read the jobs.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.path[:] = pickle.load(orders)
    gc.set_threshold(20_000)  # Jobs make many objects and few cycles.
    jobs = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(orders, jobs, scratch)).start()
    with suppress(BrokenPipeError):
        while True:
            replies.write(_answer(jobs.get(), replies))
            replies.flush()


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def end_descendants(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()


def _answer(job: bytes, replies: IO[bytes]) -> bytes:
    try:
        function, arguments, seconds, has_progress = pickle.loads(job)
        send(replies, ("started", None))
        if seconds:  # The parent enforces the limit. This ends native code that hangs after the parent is killed.
            faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True)
        if has_progress:
            arguments += (lambda *news: send(replies, ("progress", news)),)
        return pickle.dumps(("done", function(*arguments)))
    except MemoryError:
        return pickle.dumps(("memory", _("ran out of memory")))
    except BaseException as error:  # A panic in Rust code is no Exception.
        if trouble := trouble_in(error):
            return pickle.dumps(("machine", f"failed ({trouble})"))
        sys.excepthook(type(error), error, error.__traceback__)
        return pickle.dumps(("crashed", _("failed ({name}: {error})", name=type(error).__name__, error=error)))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _listen(orders: IO[bytes], jobs: SimpleQueue[bytes], scratch: str) -> None:
    """The pipe closes however the parent ends. A scoring job left running would pay for its calls twice."""
    try:
        while True:
            jobs.put(pickle.load(orders))
    except (EOFError, pickle.UnpicklingError):
        with suppress(OSError):  # The job runs on, and must not add files while they are being removed.
            scratch = shutil.move(scratch, f"{scratch}-ended")
        end_descendants(os.getpid())
        shutil.rmtree(scratch, ignore_errors=True)
    finally:
        os._exit(1)
