"""Word documents as a reader sees them: text, pages, likeness to an input, sources and the query log."""
