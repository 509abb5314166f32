"""Batches of documents on Ray Data, with one model in each actor."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import islice
from typing import Any
from unittest.mock import patch

from sumtrace.backends.devices import resolve_runtime, torch_has_gpu
from sumtrace.backends.hub import locate
from sumtrace.errors import InputError, ModelError, SumtraceError, missing_extra
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Document
from sumtrace.verbs.audit.settings import Engine
from sumtrace.verbs.audit.worker import Traced, Worker

# Ray holds this many batches for each actor at a time, so the corpus need not fit in its store.
_BATCHES_AT_ONCE = 64
_RETRIES = 3  # a batch that kills every worker must not be tried for ever


def on_ray(worker: Worker, batches: Iterable[list[Document]], engine: Engine) -> Iterator[Traced]:
    """Yield what `map(worker, batches)` gives, in the same order."""
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise InputError(missing_extra("--engine ray", "ray")) from error

    with ExitStack() as stack:
        if not ray.is_initialized():
            _start(ray, engine.address)
            stack.callback(ray.shutdown)
        cores, gpus = int(ray.cluster_resources().get("CPU", 1)), _usable_gpus(ray, worker)
        threads = worker.asked.runtime.threads or 1
        actors = engine.workers or gpus or max(1, cores // threads)
        plan = ray.cloudpickle.dumps(worker.factory(threads))
        batches = iter(batches)
        while window := list(islice(batches, _BATCHES_AT_ONCE * actors)):
            items = [{"batch": ray.cloudpickle.dumps(batch)} for batch in window]
            data = ray.data.from_items(items, override_num_blocks=len(items))
            data.context.execution_options.preserve_order = True
            data.context.enable_progress_bars = False
            data = data.map(
                _Actor,
                fn_constructor_args=(plan,),
                compute=ray.data.ActorPoolStrategy(min_size=1, max_size=actors),
                num_cpus=threads,
                num_gpus=int(gpus > 0),
                max_task_retries=_RETRIES,
            )
            with _explained(ray):
                for row in data.iter_rows():
                    outcome = ray.cloudpickle.loads(row["outcome"])
                    if isinstance(outcome, SumtraceError):
                        raise outcome
                    worker.attributor.warn(*outcome.warnings)
                    yield outcome


@contextmanager
def _explained(ray: Any) -> Iterator[None]:
    try:
        yield
    except ray.exceptions.RayError as error:
        raise ModelError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error


def _usable_gpus(ray: Any, worker: Worker) -> int:
    """Count the cluster's GPUs, if a worker that is given one would run a model on it."""
    gpus, runtime = int(ray.cluster_resources().get("GPU", 0)), worker.asked.runtime
    model = worker.attributor.spec.model
    specs = [worker.asked.name, *(each.spec for each in worker.systems.values())]
    writes = any("hf" in spec.split("/")[:2] for spec in specs if spec)
    if runtime.device == "cuda" and (model or worker.systems):  # a user's function may want one
        return gpus
    if not gpus or runtime.device == "cpu" or not (model or writes):
        return 0
    asked = ray.remote(_would_use_gpu).options(num_gpus=1).remote(model, runtime, writes)
    with _explained(ray):
        return gpus if ray.get(asked) else 0


def _would_use_gpu(model: str | None, runtime: Runtime, writes: bool) -> bool:
    attributes = resolve_runtime(runtime, locate(model) if model else None).device == "cuda"
    return attributes or (writes and torch_has_gpu())


def _start(ray: Any, address: str | None) -> None:
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    # With no dashboard, this server only gathers usage statistics, for which it asks cloud
    # metadata addresses even when reporting is off. Ray has no setting that leaves it out.
    no_statistics = patch("ray._private.node.Node.start_api_server")
    try:
        with no_statistics, redirect_stdout(sys.stderr):
            ray.init(address or "local", log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(f"Cannot reach Ray at {address or 'this machine'}: {error}") from error


class _Actor:
    """A failure that the user can act on travels back as a value, to keep its message."""

    def __init__(self, plan: bytes) -> None:
        self._plan = plan
        self._worker: Worker | None = None

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        from ray import cloudpickle

        outcome: Traced | SumtraceError
        try:
            if self._worker is None:
                self._worker = cloudpickle.loads(self._plan)()
            outcome = self._worker(cloudpickle.loads(row["batch"]))
        except SumtraceError as error:
            outcome = error
        return {"outcome": cloudpickle.dumps(outcome)}
