"""Users' own checks: from the files that judge.toml names, and from installed packages' entry points."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from judge.errors import InputError
from judge.messages import _
from judge.workspace.formats.gold import GOLD_KEYS, GoldCard, InvalidCard
from judge.workspace.formats.loading import digest
from judge.workspace.formats.own_checks import OwnKey, PluginCode
from judge.workspace.formats.rubric import UNASKED_CHECKS, CheckEffect
from judge.workspace.formats.spelling import near_miss

ENTRY_POINTS = "judge.checks"
DECLARED = "__judge_checks__"
# What products deliver and users upload lies in these folders.
_UNTRUSTED = ("runs", "tasks", "calibration", "probes", ".judge")


@dataclass(frozen=True)
class DeclaredCheck:
    """What `@check` says of a function. The type of the key's value is that of the function's first parameter."""

    key: str
    function: Callable[..., Any]
    effect: CheckEffect | None = None
    always: bool = False

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        from inspect import signature

        first, *_ = signature(self.function).parameters
        return TypeAdapter(get_type_hints(self.function, include_extras=True).get(first, Any))

    def typed(self, value: object) -> Any:
        """Raises ValidationError. A table's cell holds a list as lines, and a card may give one item alone."""
        try:
            return self.adapter.validate_python(value)
        except ValidationError:
            lines = [line.strip() for line in str(value).split("\n") if line.strip()]
            for spelling in () if isinstance(value, list | dict) else (lines, str(value)):
                with suppress(ValidationError):
                    return self.adapter.validate_python(spelling)
            raise


@dataclass(frozen=True)
class Plugins:
    """It holds no functions, so it can be sent to another process, which loads them when it needs them."""

    sources: tuple[PluginCode, ...] = ()

    @property
    def sha256(self) -> str:
        return digest([source.sha256 for source in self.sources])

    @property
    def keys(self) -> list[str]:
        return list(_checks(self.sources))

    def read(self, card: GoldCard | InvalidCard) -> GoldCard | InvalidCard:
        """The card with the keys of these checks taken out of its guessed facts and conditions."""
        if not self.sources or isinstance(card, InvalidCard):
            return card
        checks, given = _checks(self.sources), card.guessed_facts | card.guessed_conditions
        for key in given.keys() - checks.keys():
            if meant := near_miss(key, checks):
                return InvalidCard(
                    card.task_id,
                    _(
                        "The card of {task_id}: did you mean `{meant}` for `{key}`?",
                        task_id=card.task_id,
                        meant=meant,
                        key=key,
                    ),
                )
        own = {}
        for key, (source, check) in checks.items():
            if check.always:
                own[key] = OwnKey(None, source)
            elif key in given and given[key] is not False:
                try:
                    check.typed(given[key])
                except ValidationError as error:
                    problem = _(
                        "`{key}` does not fit its check in {name} ({value})",
                        key=key,
                        name=source.name,
                        value=error.errors()[0]["msg"],
                    )
                    return InvalidCard(
                        card.task_id,
                        _(
                            "The card of {task_id}: {problem}; correct one of them.",
                            task_id=card.task_id,
                            problem=problem,
                        ),
                    )
                own[key] = OwnKey(given[key], source)
        guessed = {
            name: {key: value for key, value in getattr(card, name).items() if key not in checks}
            for name in ("guessed_facts", "guessed_conditions")
        }
        return card.model_copy(update={"own_keys": own, **guessed})


def find_plugins(root: Path, files: Sequence[str]) -> Plugins:
    """Raises InputError where one cannot be loaded."""
    sources = tuple(dict.fromkeys([*(_file(root, name) for name in files), *_installed()]))
    _checks(sources)
    return Plugins(sources)


def declared_in(objects: Iterable[object]) -> list[DeclaredCheck]:
    found = (getattr(each, "__dict__", {}).get(DECLARED, ()) for each in objects if callable(each))
    return list({id(check): check for checks in found for check in checks}.values())


@lru_cache(maxsize=64)
def checks_in(source: PluginCode) -> list[DeclaredCheck]:
    """Run a plugin's code, once in a process for each version of it."""
    try:
        with redirect_stdout(sys.stderr):  # Standard output may be carrying JSON.
            loaded = _load(source)
        checks = declared_in(vars(loaded).values() if isinstance(loaded, ModuleType) else [loaded])
        for check in checks:
            check.adapter  # noqa: B018
    except (Exception, SystemExit) as error:
        raise InputError(f"{failure_in(source, error)}. Mend the plugin, or remove it.") from error
    if not checks:
        raise InputError(f'{source.name} declares no check; put @judge.check("KEY") above a function.')
    return checks


def failure_in(source: PluginCode, error: BaseException) -> str:
    """An error with the last line of the plugin that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source.path]
    if isinstance(error, SyntaxError) and error.filename == source.path:
        lines.append(error.lineno)
    place = f"{Path(source.path).name}, line {lines[-1]}" if lines else source.name
    return f"{place}: {type(error).__name__}: {str(error)[:300]}"


@lru_cache(maxsize=16)
def _checks(sources: tuple[PluginCode, ...]) -> dict[str, tuple[PluginCode, DeclaredCheck]]:
    checks: dict[str, tuple[PluginCode, DeclaredCheck]] = {}
    for source in sources:
        for check in checks_in(source):
            if check.key in GOLD_KEYS | UNASKED_CHECKS or check.key in checks:
                other = checks[check.key][0].name if check.key in checks else "judge itself"
                raise InputError(f"{source.name}: the key `{check.key}` is taken by {other}; choose another.")
            checks[check.key] = source, check
    return checks


def _load(source: PluginCode) -> object:
    if source.code is None:
        module, _, attribute = source.name.partition(":")
        loaded = importlib.import_module(module)
        return getattr(loaded, attribute) if attribute else loaded
    # The file's folder stays off the import path, and no bytecode is kept that could outlive an edit.
    made = ModuleType(f"judge_plugin_{source.sha256[:16]}")
    sys.modules[made.__name__] = made
    made.__file__ = source.path
    exec(compile(source.code, source.path, "exec", dont_inherit=True), vars(made))
    return made


def _file(root: Path, name: str) -> PluginCode:
    named = root / Path(name).expanduser()
    path = named.resolve()
    if folder := next((each for each in _UNTRUSTED if path.is_relative_to((root / each).resolve())), None):
        raise InputError(
            f"{root / 'judge.toml'}: the plugin {name} lies in {folder}/, whose files are never run. "
            "Keep your checks beside judge.toml."
        )
    try:
        code = path.read_bytes()
    except OSError as error:
        raise InputError(f"{root / 'judge.toml'}: the plugin {named} cannot be read ({error.strerror}).") from None
    return PluginCode(name, str(path), hashlib.sha256(code).hexdigest(), code)


@lru_cache(maxsize=1)
def _entry_points(_paths: tuple[str, ...]) -> list[Any]:
    """Finding them reads a file of every installed package."""
    from importlib.metadata import entry_points

    return sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.value)


def _installed() -> Iterator[PluginCode]:
    from importlib.util import find_spec

    for point in _entry_points(tuple(sys.path)):
        name = ":".join(filter(None, [point.module, point.attr]))
        try:
            spec = find_spec(point.module)
            path = Path(spec.origin if spec and spec.origin else point.module)
            # The whole package counts, since a check may be defined in one module and listed in another.
            depth = point.module.count(".") + (path.stem == "__init__")
            files = sorted(path.parents[depth - 1].rglob("*.py")) if depth else [path]
            hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
        except Exception as error:
            raise InputError(f"The installed plugin {name} cannot be loaded ({error}); mend or uninstall it.") from None
        yield PluginCode(name, str(path), digest([name, hashes]))
