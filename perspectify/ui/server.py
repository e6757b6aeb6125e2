"""Starts the dashboard."""

from pathlib import Path

from streamlit.web import cli


def run_server(script: Path, port: int | None, browser: bool) -> None:
    """The loopback address and the other settings come from the `.streamlit` folder beside the script."""
    options = [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * (not browser)
    cli.main(["run", str(script), *options], prog_name="perspectify")
