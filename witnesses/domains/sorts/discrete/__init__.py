"""The written forms, shapes and models of the finite structures."""
