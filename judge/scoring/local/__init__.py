"""`--model local`: a small entailment model that runs in this process."""
