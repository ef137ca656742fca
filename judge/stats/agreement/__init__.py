"""How well a judge agrees with experts, and experts with each other."""
