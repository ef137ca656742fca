"""Head to head: ratings from votes, and how far the judge of pairs can be trusted."""
