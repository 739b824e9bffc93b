import random
import threading
import time
import weakref

from ponder.core import threads, workers


def test_quick_jobs_share_a_few_threads():
    used = {workers.start(threading.current_thread).result(60) for _ in range(200)}
    assert len(used) < 100


def test_no_job_is_lost_to_a_thread_that_is_giving_up(monkeypatch):
    monkeypatch.setattr(threads, "LINGER", 0.0002)
    draw = random.Random(1)
    for number in range(500):
        assert workers.start(lambda number=number: number).result(60) == number
        time.sleep(draw.uniform(0, 0.0003))


def test_a_job_never_waits_for_another():
    everyone = threading.Barrier(6)
    futures = [workers.start(lambda: everyone.wait(60)) for _ in range(6)]
    assert sorted(each.result(60) for each in futures) == [*range(6)]


def test_a_waiting_thread_keeps_nothing_of_its_job(monkeypatch):
    monkeypatch.setattr(threads, "LINGER", 3)
    is_freed, result = threading.Event(), workers.start(set).result(60)
    weakref.finalize(result, is_freed.set)
    del result
    assert is_freed.wait(2)
