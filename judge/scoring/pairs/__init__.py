"""The LLM judge of pairs: which cells it compares, what it is asked, and its votes."""
