"""Finding and running LibreOffice, the optional engine for page counts and formulas."""
