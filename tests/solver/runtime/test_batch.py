import logging
import os

import pytest

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.solver.core.budget import Budget
from chainproof.solver.runtime.batch import run_batch


def number_in(word, budget):
    if word == "die":
        os._exit(1)
    if word == "-1":
        logging.getLogger("chainproof.test").warning("below zero")
    return int(word)


def in_processes(words):
    return list(run_batch(number_in, words, Budget(jobs=2), processes=True))


def test_a_stream_keeps_its_order_and_is_not_read_to_its_end():
    taken = []

    def words():
        for number in range(10**6):
            taken.append(number)
            yield str(number)

    outputs = run_batch(number_in, words(), Budget(jobs=3))
    assert [next(outputs) for _ in range(50)] == list(range(50))
    outputs.close()
    assert len(taken) < 1000


@pytest.mark.parametrize(("items", "share"), [(1, (6, 600)), (2, (3, 300)), (50, (1, 100))])
def test_items_share_the_cores_and_the_memory(items, share):
    shares = run_batch(
        lambda _, budget: (budget.cores, budget.memory), range(items), Budget(1, 6, 600)
    )
    assert list(shares) == [share] * items


def test_processes_keep_the_order_of_a_stream_longer_than_their_window():
    error = LevelError(Cause("other", detail="spoiled"))
    assert in_processes([error, *map(str, range(600))]) == [error, *range(600)]


def test_a_process_that_dies_is_a_fault_and_no_hang():
    with pytest.raises(InternalFault, match="died"):
        in_processes(["1", "die"])


def test_what_a_job_raises_or_logs_in_a_process_arrives_here(caplog):
    with pytest.raises(ValueError, match="invalid literal"):
        in_processes(["-1", "x"])
    assert caplog.messages == ["below zero"]
