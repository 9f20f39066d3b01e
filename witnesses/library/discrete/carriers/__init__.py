"""The carriers of the finite structures."""
