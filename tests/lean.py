"""Runs the Lean checker on many certificates at once.

As a plug-in (`pytest -p tests.lean`), it gives Lean every certificate and every piece of evidence
that a test gives the compiled checker, true or false. The test fails if the two disagree.
"""

import json
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from chainproof.puzzles.checker import certificate
from chainproof.puzzles.checker.base import Rejected
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.lean_checker import built

needs_lean = pytest.mark.skipif(not shutil.which("lake"), reason="Lean is not on the PATH")
_FILES_PER_RUN = 1000


def answers(texts):
    """What Lean says of each certificate, such as "rejected: the two sides meet"."""
    said = []
    with tempfile.TemporaryDirectory() as folder:
        for first in range(0, len(texts), _FILES_PER_RUN):
            batch = {str(n): text for n, text in enumerate(texts[first : first + _FILES_PER_RUN])}
            for name, text in batch.items():
                Path(folder, name).write_bytes(text if isinstance(text, bytes) else text.encode())
            command = [built(Budget(3000).start()), *batch]
            finished = subprocess.run(command, cwd=folder, capture_output=True)
            said += [line.decode().split(": ", 1)[1] for line in finished.stdout.splitlines()]
    assert len(said) == len(texts)
    return said


def words(texts):
    return [answer.partition(":")[0] for answer in answers(texts)]


def claim(level, **fields):
    """A certificate's text. What `fields` do not set is null."""
    unset = dict.fromkeys(["steps", "lower_bound", "max_steps", "chain", "moves", "evidence"])
    head = {"format": certificate.FORMAT, "version": 2}
    level = level_to_object(replace(level, par=None, answer=None))
    return json.dumps(head | {"level": level} | unset | fields)


def bound_claim(level, evidence, bound):
    """That no chain has fewer than `bound` moves; with None, that there is no chain."""
    if bound is None:
        return claim(level, verdict="unsolvable", evidence=evidence)
    numbers = {"lower_bound": bound, "max_steps": bound - 1}
    return claim(level, verdict="bounded", **numbers, evidence=evidence)


# These rejections leave the claim true. `verify --lean` makes them before it runs Lean.
_LEFT_TO_PYTHON = "another level|its checksum|version 1 cannot"
_expected = {}  # Whether the compiled checker accepts each certificate of the running test.


def pytest_configure():
    check_evidence, check_certificate = certificate.check_evidence, certificate.check_certificate

    def noting_evidence(level, evidence, *rest):
        try:
            bound = check_evidence(level, evidence, *rest)
        except Rejected:
            _expected[bound_claim(level, evidence, 1)] = False
            raise
        if bound != 0:
            _expected[bound_claim(level, evidence, bound)] = True
        return bound

    def noting_certificate(data, meter, about=None, folder=None):
        try:
            proved = check_certificate(data, meter, about, folder)
        except Rejected as rejection:
            if not re.search(_LEFT_TO_PYTHON, str(rejection)):
                _note(data, False)
            raise
        _note(data, True)
        return proved

    certificate.check_evidence, certificate.check_certificate = noting_evidence, noting_certificate


def _note(data, accepted):
    with suppress(TypeError):  # A long chain is left in its file.
        _expected[json.dumps(data)] = accepted


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    _expected.clear()
    outcome = yield
    for (text, accepted), answer in zip(_expected.items(), answers([*_expected]), strict=True):
        wrong = "rejected" if accepted else "accepted"
        assert not answer.startswith(wrong), f"Lean alone has {answer}\n{text:.2000}"
    return outcome
