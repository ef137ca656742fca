"""Other tools' logs as runs: their answers as rows, and their scorers as judges."""
