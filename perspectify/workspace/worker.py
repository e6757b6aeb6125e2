"""The background process: `python -m perspectify.workspace.worker RUN FOLDER`."""

import os
import sys
import threading

import psutil

from perspectify.workspace import files
from perspectify.workspace.runs import open_run
from perspectify.workspace.training import execute, kill_with_children


def _end_with_the_server() -> None:
    """Nobody could cancel a run whose server is gone. It stops, shows as interrupted, and can be resumed."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    kill_with_children(psutil.Process())


def main(identifier: str, folder: str) -> None:
    # Relative paths, such as a model's folder, mean what they meant to the server.
    os.chdir(folder)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    with files.lock("runs"):
        run = open_run(identifier)
    execute(run)


if __name__ == "__main__":
    main(*sys.argv[1:])
