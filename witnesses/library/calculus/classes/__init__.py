"""The classes of functions that hypotheses name or spell out, and their members through given points."""
