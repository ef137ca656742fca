"""The parts of a DOCX file, each parsed once."""

import hashlib

from judge.readers.contract.packages import Package, Relationship
from judge.readers.documents.colours import colour
from judge.readers.documents.embedded import embedded_blocks
from judge.readers.documents.markup import Element, value
from judge.readers.legibility import WHITE


class Parts:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._related: dict[str, dict[str, Relationship]] = {}
        self._identities: dict[str, str] = {}
        self.main = package.main_part
        self.document = package.xml(self.main)
        self.page_colour = colour(value(self.document, "background", attribute="color")) or WHITE

    def name(self, kind: str) -> str:
        """The name of the document's part of one kind, such as `styles`; nothing if there is none."""
        targets = (target for each, target in self._relationships(self.main).values() if each == kind)
        return next((target for target in targets if target in self._package), "")

    def root(self, kind: str) -> Element | None:
        return self._package.xml(name) if (name := self.name(kind)) else None

    def target_name(self, part: str, relationship: str) -> str:
        found = self._relationships(part).get(relationship)
        return found.target if found and found.target in self._package else ""

    def target(self, part: str, relationship: str) -> Element | None:
        return self._package.xml(name) if (name := self.target_name(part, relationship)) else None

    def identity(self, part: str, relationship: str) -> str:
        """Equal for pictures with the same bytes, however many times they are stored."""
        name = self.target_name(part, relationship)
        if name and name not in self._identities:
            self._identities[name] = hashlib.sha256(self._package.read(name)).hexdigest()
        return self._identities.get(name, "")

    def embedded(self, part: str, relationship: str) -> list[Element]:
        name = self.target_name(part, relationship)
        return embedded_blocks(name, self._package.read(name)) if name else []

    def _relationships(self, part: str) -> dict[str, Relationship]:
        if part not in self._related:
            self._related[part] = self._package.related(part)
        return self._related[part]
