"""What went wrong: the points lost, and the rates of failure modes."""
