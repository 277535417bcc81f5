"""The command as a real process that is killed, and a real Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from svddlib.tools.batch import backends
from svddlib.tools.batch.runner import run_batch
from tests.batch.waiting import has_ended, wait_until

BIN = Path(sys.executable).parent


@pytest.mark.skipif(sys.platform != "linux", reason="signals and forked kernels")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_batch_leaves_nothing_running_and_resumes(make_grid, tmp_path, shared_launcher, how):
    body = """\
import os, pathlib, time
if n == 2 and "HANG" in os.environ:
    pathlib.Path(os.environ["HANG"]).touch()
    time.sleep(600)
record_results(at=time.time())"""
    grid, out, hanging = make_grid("grid: {n: [1, 2]}", body), tmp_path / "out", tmp_path / "hanging"
    command = psutil.Popen(
        [BIN / "svdd", "batch", grid, "--out", out, "--jobs", "1" if how == "SIGKILL" else "2"],
        env=os.environ | {"HANG": str(hanging)},
        # A test run that was started in the background would pass on its habit of ignoring SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until(lambda: hanging.exists() and any(out.glob("runs/[!.]*/run.json")))
        family = command.children(recursive=True)
        folder = Path(family[-1].cwd())
        command.send_signal(getattr(signal, how))
        assert command.wait(120) == (130 if how == "SIGINT" else -signal.SIGKILL)
    finally:
        if not has_ended(command.pid):
            command.kill()
    wait_until(lambda: all(has_ended(process.pid) for process in family))
    assert folder.name == "work" and not folder.exists()

    (finished,) = [json.loads(path.read_text()) for path in out.glob("runs/*/run.json")]
    first, second = run_batch(grid, out)
    assert first["results"] == finished["results"]
    assert second["status"] == "ok"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two workers, each in a folder of its own. Yields the scheduler's address."""
    distributed = pytest.importorskip("distributed")
    processes = []

    def start(name, *arguments):
        folder = tmp_path_factory.mktemp(name)
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        environment = os.environ | {"TEST_NODE": name}
        processes.append(subprocess.Popen([BIN / "dask", *arguments, *options], cwd=folder, env=environment))
        return folder

    try:
        file = start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "address") / "address"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for name in ("one", "two"):
            start(name, "worker", address, "--nthreads", "1", "--no-nanny")
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=240)
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gets_its_inputs_and_returns_its_outputs_by_message(make_grid, tmp_path, cluster):
    (tmp_path / "table.csv").write_text("seven")
    body = f"""\
import os, time
meeting = os.path.join({str(tmp_path)!r}, "meeting")  # neither worker may take all the runs
os.makedirs(os.path.join(meeting, os.environ["TEST_NODE"]), exist_ok=True)
while len(os.listdir(meeting)) < 2:
    time.sleep(0.1)
assert n, "bad luck"
assert not os.path.realpath(data).startswith({str(tmp_path)!r})
open("made.txt", "w").write("made")
record_results(seen=open(data).read())"""
    grid = make_grid(
        f"timeout: 300\ngrid: {{n: [0, 1, 2, 3]}}\nparameters: {{data: '{tmp_path / 'table.csv'}'}}", body
    )
    failed, *good = run_batch(grid, tmp_path / "out", scheduler=cluster)
    assert failed["error"] == "AssertionError: bad luck"
    assert {path.name for path in tmp_path.glob("meeting/*")} == {"one", "two"}
    assert {record["results"]["seen"] for record in good} == {"seven"}
    assert [path.read_text() for path in tmp_path.glob("out/runs/*/files/made.txt")] == ["made"] * 3


def test_one_job_still_runs_on_the_cluster(make_grid, tmp_path, cluster):
    grid = make_grid("grid: {n: [1, 2]}", "import os\nrecord_results(node=os.environ['TEST_NODE'])")
    records = run_batch(grid, tmp_path / "out", scheduler=cluster, jobs=1)
    assert [record["status"] for record in records] == ["ok", "ok"]


def test_workers_with_another_library_are_refused(cluster):
    with pytest.raises(ValueError, match="another version of svddlib"), backends.cluster(cluster, 1, "other"):
        pass
