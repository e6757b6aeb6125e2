"""Each reader runs in a process of its own, so that its peak memory can be told."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from joblib.externals.loky import ProcessPoolExecutor

from benchmarks.common import Row


def _write(path: Path) -> None:
    from perspectify.simulate import Design, simulate
    from perspectify.simulate.export import mturk_batch

    study = simulate(Design(items=100_000, masters=2500, per_cohort=5))
    # Twice the simulator's usual text, for about 800 bytes a row.
    study.items["text"] += " " + np.roll(study.items["text"], 1)
    path.write_text(mturk_batch(study, 0))


def _peak_megabytes() -> float:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def _ours(path: Path) -> tuple[float, float, np.ndarray]:
    import perspectify

    start = time.perf_counter()
    scores = perspectify.subjectivity(perspectify.read(path))
    return time.perf_counter() - start, _peak_megabytes(), scores["score"].to_numpy()


def _pandas(path: Path) -> tuple[float, float, np.ndarray]:
    start = time.perf_counter()
    table = pd.read_csv(path)
    seconds, peak = time.perf_counter() - start, _peak_megabytes()
    ratings = table.filter(like="Answer.helpfulness").to_numpy().argmax(axis=1).reshape(-1, 5)
    return seconds, peak, np.abs(ratings[:, :, None] - ratings[:, None, :]).sum(axis=(1, 2)) / (5 * 4 * 4)


def _pandas_on_one_thread(path: Path) -> float:
    """Since version 3.1, pandas reads on every core."""
    with pd.option_context("mode.max_threads", 1):
        return _pandas(path)[0]


def _alone(work: Callable, path: Path):
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, path).result()


def reading() -> Iterator[Row]:
    _alone(_write, path := Path(os.environ["PERSPECTIFY_HOME"]) / "batch.csv")
    tries = [(_alone(_ours, path), _alone(_pandas, path)) for _ in range(3)]
    ours, theirs = (min(side, key=lambda outcome: outcome[0]) for side in zip(*tries, strict=True))
    np.testing.assert_allclose(ours[2], theirs[2])
    yield {"megabytes": path.stat().st_size / 1e6, "ours": ours[0], "pandas": theirs[0], "time": ours[0] / theirs[0]}
    yield {"our_peak": ours[1], "their_peak": theirs[1], "memory": ours[1] / theirs[1]}
    single = min(_alone(_pandas_on_one_thread, path) for _ in range(3))
    yield {"pandas_on_one_thread": single, "time": ours[0] / single}
