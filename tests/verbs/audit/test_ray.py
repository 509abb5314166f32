import os
import signal
from functools import partial

import pytest

import sumtrace
from sumtrace import Engine

ray = pytest.importorskip("ray")


def test_ray_gives_the_local_figures_and_survives_a_killed_worker(sample, tmp_path, monkeypatch):
    # The cluster claims a GPU that no library can use.
    monkeypatch.setattr(ray, "init", partial(ray.init, num_gpus=1))
    rows = [row | {"id": f"{row['id']}-{copy}"} for copy in range(5) for row in sample]
    driver, killed = os.getpid(), tmp_path / "killed"

    def opening(text):
        if os.getpid() != driver and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        assert os.getpid() == driver or not ray.get_gpu_ids()
        return text[:200]

    local, on_ray = (
        sumtrace.audit(rows, {"opening": opening}, engine=engine, cache=False)
        for engine in ("local", Engine("ray", workers=2))
    )
    assert killed.exists()
    assert on_ray.skipped == local.skipped
    assert (on_ray.documents, on_ray.corpus) == (160, local.corpus)
    for name, system in local.systems.items():
        other = on_ray.systems[name]
        assert other.verdict == system.verdict
        assert other.shift.model_dump() == pytest.approx(system.shift.model_dump(), abs=1e-3)
        assert other.thirds == pytest.approx(system.thirds, abs=1e-3)
