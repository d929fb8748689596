"""The counting prover: integer programs, and checkable proofs that they have no solution."""
