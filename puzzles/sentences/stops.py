"""Why work stopped, and what became of a certificate or a cross-check."""

SENTENCES = {
    # Why a solve, or one of its techniques, stopped.
    "out-of-time": "time ran out",
    "out-of-memory": "memory ran out ({limit:MiB})",
    "interrupted": "interrupted",
    "no-progress": "no technique could go further",
    "too-large": "{technique} ran out of memory",
    "formula-too-large": "the {logic} formula for {steps:move} would not fit in memory",
    "gave-up": "{technique} gave up: {detail}",
    "crashed": "{technique} crashed ({detail})",
    "evidence-rejected": "the checker rejects the evidence of {technique}: {detail}",
    "false-finding": "a finding of {technique} is false: {detail}",
    "not-taken": "{technique} does not take a level with {features:and}",
    "no-such-technique": "no technique is called {name!r}. Choose from: {names:all}.",
    # Certificates and cross-checks.
    "verified-chain": "{name} has a {shortest:True=shortest |False=}chain of {steps:move}"
    "{kind:aside}",
    "verified-bound": "{name} has no chain of at most {steps:move}{kind:aside}",
    "verified-unsolvable": "{name} is unsolvable{kind:aside}",
    "rejected": "{detail}",
    "check-out-of-time": "the check ran out of time",
    "check-out-of-memory": "the check needs more than {limit:MiB} of memory",
    "lean-untaken": "{detail}",
    "lean-building": "Building the Lean checker in {folder}. That takes a few minutes, once.",
    "lean-unfinished": "{why} while the Lean checker was being built. The next run continues "
    "the build",
    "no-verdict": "the verdict is unknown",
    "certificate-unwritable": "it cannot be written ({detail})",
    "no-proof": "no checkable proof was found: {why}",
    "chain-denied": "{witness} {shown:True=shows|False=claims} a chain of {steps:move}, but "
    "{denier} says that there is none",
    "chain-too-short": "{witness} {shown:True=shows|False=claims} a chain of {steps:move}, but "
    "{denier} says that none has fewer than {bound:,}",
    "witness-at-fault": "{detail} ({witness})",
    "internal-fault": "internal fault: {detail}",
    "other": "{detail}",
    # The machine.
    "missing-extra": '{purpose} needs the optional extra "{extra}". In a clone of chainproof, '
    'run: pip install ".[{extra}]"',
    "no-lean": "--lean needs Lean 4.33, with its `lake` on the PATH. Install it with "
    "`conda install -c conda-forge lean4=4.33`, or with elan.",
    "lean-build-failed": "the Lean checker cannot be built ({detail}). It needs Lean 4.33, and "
    "room in the user's cache.",
    "port-in-use": "port {port} is in use. Choose another with --port.",
    "port-barred": "port {port} is barred: {detail}. Choose another with --port.",
    "no-scheduler": "no Dask scheduler answers at {address!r} ({detail}). An address looks like "
    "tcp://127.0.0.1:8786.",
    "cluster-lost": "lost the Dask cluster at {address}.",
    "cluster-lacks-chainproof": "{node} cannot import chainproof {version} ({detail}). Install it "
    "there.",
    "cluster-version": "{node} has chainproof {found}, and this is {version}. Install the same "
    "version there.",
}
