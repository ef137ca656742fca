"""Everything that code can prove about a cell: the format contract, then the checks."""
