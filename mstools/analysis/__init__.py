"""The Python face of the solver.

An `Analysis` (`api`) asks the compiled code for the `risks` and the `advice`, and `proofs` for the
reasons.
"""
