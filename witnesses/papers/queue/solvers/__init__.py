"""Solvers and simulations for the queue's laws and for its Stein equation."""
