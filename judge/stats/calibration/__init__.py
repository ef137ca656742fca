"""Map a judge's scores onto the experts' scale."""
