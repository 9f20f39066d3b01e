"""The shapes and written forms of measures, and of the random variables on them."""
