"""The closed corpus of PDFs, and the citations that answers make of it."""
