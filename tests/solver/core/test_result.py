from chainproof.solver.core.findings import LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from tests.certifying import taken_on_trust
from tests.support import make_level


def test_a_bounded_verdict_answers_just_what_was_asked():
    known = Knowledge(Task(make_level("a→b", "a" * 6, "b" * 6), max_steps=3))
    known.add(LowerBound(6), "counting-bound")
    result = taken_on_trust(known)
    assert (result.verdict, result.lower_bound, result.cause.values) == ("bounded", 4, {"steps": 4})
