"""Finding and running LibreOffice, the optional engine for page counts and formulas."""

from judge.readers.office.conversion import convert
from judge.readers.office.discovery import find_libreoffice

__all__ = ["convert", "find_libreoffice"]
