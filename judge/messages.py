"""Text for people, in English or Russian. The catalogues are the gettext files in locale/."""

import gettext
import io
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ru")
LOCALE = Path(__file__).with_name("locale")

_language = ContextVar("language", default="en")
_on_page = ContextVar("on_page", default=False)


class Message(str):
    """English text that remembers its template and arguments, so that it can be shown in another language later.

    Whatever makes a new string of it, such as `+` or an f-string, gives plain English.
    """

    template: str
    arguments: Mapping[str, Any]
    plural: str | None

    @classmethod
    def of(cls, template: str, arguments: Mapping[str, Any], plural: str | None = None) -> "Message":
        kept = {name: _argument(value) for name, value in arguments.items()}
        message = cls((plural if plural and kept["n"] != 1 else template).format_map(kept))
        message.template, message.arguments, message.plural = template, kept, plural
        return message


def _(template: str, /, **arguments: object) -> Message:
    """A message. Its arguments may be messages too, or errors that were raised with one.

    >>> _("{names} and {more} more", names="a, b", more=3)
    'a, b and 3 more'
    """
    return Message.of(template, arguments)


def ngettext(one: str, many: str, n: float, /, **arguments: object) -> Message:
    """A message whose wording depends on the count `{n}`."""
    return Message.of(one, {"n": n, **arguments}, many)


def joined(separator: str, parts: Iterable[str]) -> Message:
    """`separator.join(parts)`, with each part still translatable."""
    named = {f"p{number}": part for number, part in enumerate(parts)}
    return Message.of(separator.join(f"{{{name}}}" for name in named), named)


def message_of(error: BaseException) -> str:
    """An error's text, still translatable if it was raised with a message."""
    return error.args[0] if error.args and isinstance(error.args[0], Message) else str(error)


def current_language() -> str:
    return _language.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Within the block, `translated` gives this language."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@contextmanager
def on_page() -> Iterator[None]:
    """Within the block, `translated` gives a message that names a command or a flag in its wording for pages."""
    token = _on_page.set(True)
    try:
        yield
    finally:
        _on_page.reset(token)


@cache
def page_wording() -> dict[str, str]:
    return tomllib.loads((LOCALE / "page_wording.toml").read_text(encoding="utf-8"))


def translated(text: str, language: str | None = None) -> str:
    """A message in a language, by default the current one. Any other text comes back as it is.

    >>> translated(_("{names} and {more} more", names="a, b", more=3), "ru")
    'a, b и ещё 3'
    """
    language = language or _language.get()
    if not isinstance(text, Message) or (language == "en" and not _on_page.get()):
        return text
    catalogue, template = _catalogue(language), text.template
    if _on_page.get() and template in page_wording():
        template = catalogue.gettext(page_wording()[template])
    elif text.plural:
        template = catalogue.ngettext(template, text.plural, round(text.arguments["n"]))
    elif template:
        template = catalogue.gettext(template)
    return template.format_map({name: translated(value, language) for name, value in text.arguments.items()})


def looked_up(text: str, language: str | None = None) -> str:
    """Text from a packaged data file, such as a rubric's anchor, in a language. A user's own text stays as it is."""
    return _catalogue(language or _language.get()).gettext(text) if text else text


def for_templates() -> dict[str, Callable[..., str]]:
    """The globals of a Jinja environment. Pass `translated` as its `finalize` too, for messages made in Python."""
    return {
        "_": lambda *words, **arguments: translated(_(*words, **arguments)),
        "ngettext": lambda *words, **arguments: translated(ngettext(*words, **arguments)),
        "looked_up": looked_up,
        "language": current_language,
    }


def packed(text: object) -> dict[str, Any] | None:
    """A message as JSON values, for storing beside its English text. None for any other text."""
    if not isinstance(text, Message):
        return None
    arguments = {name: packed(value) or value for name, value in text.arguments.items()}
    return {"id": text.template, "arguments": arguments} | ({"plural": text.plural} if text.plural else {})


def unpacked(stored: Mapping[str, Any] | None, english: str) -> str:
    """The stored message, or `english` where there is none or the two no longer say the same."""
    with suppress(LookupError, ValueError):
        if stored and (message := _unpack(stored)) == english:
            return message
    return english


def masked(text: str, mask: Callable[[str], str]) -> str:
    """`mask(text)`, applied to a message's arguments so that it stays translatable."""
    if not isinstance(text, Message):
        return mask(text)
    arguments = {
        name: masked(value, mask) if isinstance(value, str) else value for name, value in text.arguments.items()
    }
    return Message.of(text.template, arguments, text.plural)


def _argument(value: object) -> str | float:
    if isinstance(value, BaseException):
        return message_of(value)
    return value if isinstance(value, str | int | float) else str(value)


def _unpack(stored: Mapping[str, Any]) -> Message:
    given = stored["arguments"]
    arguments = {name: _unpack(value) if isinstance(value, dict) else value for name, value in given.items()}
    return Message.of(stored["id"], arguments, stored.get("plural"))


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """The files are compiled when they are first needed, so there is no build step."""
    catalogue = gettext.NullTranslations()
    for path in sorted((LOCALE / language).glob("*.po")):
        from babel.messages.mofile import write_mo
        from babel.messages.pofile import read_po

        compiled = io.BytesIO()
        write_mo(compiled, read_po(io.BytesIO(path.read_bytes()), locale=language))
        catalogue.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled.getvalue())))
    return catalogue
