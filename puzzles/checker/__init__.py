"""The certificate checker: all that `verify` trusts, beside `level.py` and `moves.py`.

It imports nothing else but the standard library, and reads no clock. `certificate.py` is the way
in. Each kind of evidence has a file, which opens with the argument for its soundness.
"""
