"""The table of commands, and the one place where errors become exit codes."""

import atexit
import functools
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from judge.cli.output import print_json
from judge.errors import InputError, Trouble, Unreadable, trouble_in

# The words that run a command, the module and function behind it, and its heading in the help.
COMMANDS = [
    ("init", "init.init", "Score"),
    ("validate", "validate.validate", "Score"),
    ("seal", "seal.seal", "Score"),
    ("score", "score.score", "Score"),
    ("pairwise", "pairwise.pairwise", "Score"),
    ("explain", "explain.explain", "Score"),
    ("report", "report.report", "Score"),
    ("sample", "sample.sample", "Calibrate and audit"),
    ("agree", "agree.agree", "Calibrate and audit"),
    ("calibrate", "calibrate.calibrate", "Calibrate and audit"),
    ("estimate", "estimate.estimate", "Calibrate and audit"),
    ("align", "align.align", "Calibrate and audit"),
    ("judges", "judges.judges", "Calibrate and audit"),
    ("audit", "audit.audit", "Calibrate and audit"),
    ("carry", "carry.carry", "Calibrate and audit"),
    ("probe", "probe.probe", "Calibrate and audit"),
    ("serve", "serve.serve", "Calibrate and audit"),
    ("eval", "evaluate.evaluate", "Run benchmarks"),
    ("collect", "collect.collect", "Run benchmarks"),
    ("compare", "compare.compare", "Run benchmarks"),
    ("import answers", "import_answers.import_answers", None),
    ("import scores", "import_scores.import_scores", None),
    ("import votes", "import_votes.import_votes", None),
    ("import log", "import_log.import_log", None),
    ("import tau", "import_tau.import_tau", None),
    ("export scores", "export_scores.export_scores", None),
    ("generate series", "generate_series.generate_series", None),
    ("generate needle", "generate_needle.generate_needle", None),
]
GROUPS = {
    "import": ("Bring in answers, scores, votes, other tools' logs, or agent trajectories.", "Calibrate and audit"),
    "export": ("Save experts' scores and rulings to a file.", "Calibrate and audit"),
    "generate": ("Write a fresh benchmark.", "Run benchmarks"),
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("pract-judge"))
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Score what AI products deliver, and say how far the scores can be trusted."""


def _without_tracebacks(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(*args: Any, **options: Any) -> None:
        try:
            return command(*args, **options)
        except (InputError, Unreadable) as error:
            message = str(error)
        except (Trouble, MemoryError, OSError) as error:
            if isinstance(error, BrokenPipeError) or not (trouble := trouble_in(error)):
                raise
            message = f"{trouble}; check the path, its permissions, and the free space and memory, then run it again."
        typer.echo(f"Error: {message}", err=True)
        if options.get("as_json"):
            print_json({"error": message})
        raise typer.Exit(2)

    return guarded


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Where the arguments name a command, only that one is loaded."""
    named = [entry for entry in COMMANDS if entry[0] in (" ".join(arguments[:1]), " ".join(arguments[:2]))]
    app = typer.Typer(name="judge", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    groups = {"": app}
    for name, (about, panel) in GROUPS.items():
        groups[name] = typer.Typer(no_args_is_help=True, help=about)
        app.add_typer(groups[name], name=name, rich_help_panel=panel)
    for words, target, heading in named or COMMANDS:
        group, _, name = words.rpartition(" ")
        module, function = target.split(".")
        command = getattr(importlib.import_module(f"judge.cli.{module}"), function)
        groups[group].command(name, rich_help_panel=heading)(_without_tracebacks(command))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows or in the C locale would otherwise choke on Cyrillic.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Otherwise pydantic reads the metadata of every installed package at each start.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Verdicts are many and hold no cycles: at the default threshold a large run spends a tenth of its time collecting.
    gc.set_threshold(100_000, 50, 100)
    # Nor is it worth searching them for cycles as the process ends.
    atexit.register(gc.freeze)
    # Each read or write of the thread that makes calls waits this long for one that computes. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    build_app(sys.argv[1:])(prog_name="judge")
