"""Choose cells for experts, and share them out."""
