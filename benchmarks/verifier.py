"""`python -m benchmarks.verifier TIMEOUT FILE...` is `verify --json`, with each check's seconds."""

import json
import sys
import time
from pathlib import Path

from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.verification import verify_file


def main(timeout: str, *files: str) -> None:
    for file in map(Path, files):
        began = time.perf_counter()
        line = verify_file(file, None, Budget(float(timeout), 1).start()).to_json()
        print(json.dumps(line | {"seconds": time.perf_counter() - began}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
