"""What the protocols share: the parallel map and the table of claims."""

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from svddlib.experiments.claims import Claim, Claims, by_count, by_interval
from svddlib.experiments.parallel import run_all


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.mark.parametrize("n_jobs", [None, 1, 3, -1])
def test_results_keep_their_order(n_jobs):
    jobs = [(i, 2) for i in range(50)]
    assert run_all(pow, jobs, n_jobs=n_jobs, threads=True) == [i**2 for i in range(50)]


def test_a_job_has_one_blas_thread_and_the_caller_keeps_its_own():
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        assert run_all(blas_threads, [(), ()], n_jobs=1) == [{1}, {1}]
        assert blas_threads() == before


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_a_bad_number_of_workers_is_named(n_jobs):
    with pytest.raises(ValueError, match="n_jobs must be a number of workers"):
        run_all(pow, [(1, 2)], n_jobs=n_jobs)


@pytest.mark.parametrize(("held", "word"), [(10, "yes"), (8, "yes"), (7, "partly"), (3, "partly"), (2, "no")])
def test_verdict_by_count(held, word):
    assert by_count([True] * held + [False] * (10 - held)) == f"{word}: {held} of 10"


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(-0.5, 0.5, "yes"), (0.5, 1.5, "not shown"), (-2, 2, "not shown"), (2, 3, "no"), (-3, -2, "no")],
)
def test_verdict_by_interval(low, high, verdict):
    assert by_interval(low, high, above=-1, below=1) == verdict


def test_nothing_measured_proves_nothing():
    assert by_count([]) == "not tested"
    assert by_interval(float("nan"), float("nan"), below=0) == "not shown"


def test_text_in_the_table_stays_text():
    assert "0 &lt; α" in Claims([Claim("0 < α", "1", "yes")])._repr_html_()
