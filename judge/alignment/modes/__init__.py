"""Find failure modes, and ask every cell about them."""
