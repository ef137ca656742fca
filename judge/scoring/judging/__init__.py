"""The LLM judge: its prompt, its reply, long work in parts, quotes and panels."""
