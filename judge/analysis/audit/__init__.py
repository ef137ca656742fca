"""The cells that a lead should look at, and where disagreement gathers."""
