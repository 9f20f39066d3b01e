"""Terms, sorts, rewriting and definitions: the language before any mathematics."""
