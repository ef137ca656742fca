"""A file of scores, by experts or another tool's judge, becomes records."""
