"""The statement language, its printers and the catalogue. No numerics."""
