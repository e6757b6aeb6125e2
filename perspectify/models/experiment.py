"""An experiment is a set of independent jobs, and a summary of their results. Whoever runs it may resume it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

from perspectify.errors import Refusal
from perspectify.models.embeddings import embed
from perspectify.models.texts import EMBEDDING, Texts

Progress = Callable[[str, float], None]
# Starting worker processes takes some seconds, which a short run cannot win back.
_WORTH_SPREADING_SECONDS = 12


class Predictor(Protocol):
    def predict(self, texts: list[str]) -> pd.DataFrame:
        """For each text: `label`, `subjectivity` and `judge_yourself`."""


@dataclass(frozen=True)
class Job:
    """`function(*arguments)` needs nothing but its arguments, so it can run on another machine.

    `seconds` is a rough time on one laptop core. A job that `uses_all_cores` is not run beside others.
    With `needs`, it waits for those jobs, and gets their results under the same keys as one more argument.
    """

    name: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float
    uses_all_cores: bool = False
    needs: dict[Any, str] = field(default_factory=dict)


class Experiment(ABC):
    """Building one checks the data and refuses what cannot work, before anything is trained."""

    texts: Texts
    notes: list[str]

    @abstractmethod
    def features(self) -> list[str]: ...

    @abstractmethod
    def jobs(self) -> list[Job]: ...

    @abstractmethod
    def summarise(self, results: Mapping[str, Any]) -> dict[str, Any]:
        """Plain data, which is stored as JSON."""

    @abstractmethod
    def predictors(self, results: Mapping[str, Any]) -> dict[str, Predictor]:
        """The models that can score new texts, the default first."""

    def seconds(self) -> float:
        """A rough forecast for this machine, without downloads or cached embeddings."""
        jobs, cores = self.jobs(), min(joblib.cpu_count(), 8)
        words = sum(len(text) for text in self.texts.strings) / 5
        embedding = sum(
            8 + words * (3e-4 if "MiniLM" in name else 1.2e-3) for name in self.features() if name.startswith(EMBEDDING)
        )
        return float(10 + (2 * embedding + sum(job.seconds for job in jobs)) / min(cores, max(len(jobs), 2)))

    def prepare(self, progress: Progress) -> None:
        for name in self.features():
            if name.startswith(EMBEDDING):
                progress("Loading the encoder, which downloads it the first time", 0)
                strings, encoder = self.texts.strings.tolist(), name.removeprefix(EMBEDDING)
                self.texts.features[name] = embed(
                    strings, encoder, lambda share: progress("Embedding the texts", share)
                )
            self.texts.feature(name)

    def run(self, scheduler: str | None = None) -> dict[str, Any]:
        """Run in memory, keeping nothing."""
        self.prepare(lambda stage, share: None)
        results: dict[str, Any] = {}
        run_jobs(self.jobs(), results, scheduler)
        return self.summarise(results)


def run_jobs(jobs: list[Job], results: MutableMapping[str, Any], scheduler: str | None = None) -> None:
    """Run the jobs that have no entry in `results`, and enter each result as it arrives."""
    jobs = [job for job in jobs if job.name not in results]
    for name, result in _run_all([job for job in jobs if not job.needs], scheduler):
        results[name] = result
    for waiting in (job for job in jobs if job.needs):
        needed = {key: results[name] for key, name in waiting.needs.items()}
        results[waiting.name] = _run(replace(waiting, arguments=(*waiting.arguments, needed)))[1]


def _run_all(jobs: list[Job], scheduler: str | None) -> Iterator[tuple[str, Any]]:
    jobs = sorted(jobs, key=lambda job: -job.seconds)
    shared = [job for job in jobs if scheduler or not job.uses_all_cores]
    spread = scheduler or (len(shared) > 1 and sum(job.seconds for job in shared) > _WORTH_SPREADING_SECONDS)
    with _cluster(scheduler) if scheduler else nullcontext():
        parallel = joblib.Parallel(-1 if spread else 1, return_as="generator_unordered", batch_size=1)
        yield from parallel(joblib.delayed(_run)(job) for job in shared)
    yield from (_run(job) for job in jobs if job.uses_all_cores and not scheduler)


def _run(job: Job) -> tuple[str, Any]:
    # With one thread, sums run in one order, so a result does not depend on where the job ran.
    with nullcontext() if job.uses_all_cores else threadpool_limits(1):
        return job.name, job.function(*job.arguments)


@contextmanager
def _cluster(scheduler: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise Refusal(
            "Training on a cluster needs Dask. Install Perspectify with its extra: pip install '.[dask]'."
        ) from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError):
        raise Refusal(f"No Dask scheduler answers at “{scheduler}”. Check the address, or train without one.") from None
    with client, joblib.parallel_config(backend="dask"):
        yield
