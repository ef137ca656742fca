"""Reading XLSX workbooks, and recalculating them with other people's engines."""
