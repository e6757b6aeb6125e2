"""Where Perspectify's own files are."""

import os
from pathlib import Path

import platformdirs


def app_folder() -> Path:
    """The folder with `app.py`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").is_dir() else package.parent


def home_folder() -> Path:
    return Path(os.environ.get("PERSPECTIFY_HOME") or platformdirs.user_data_dir("perspectify")).expanduser().absolute()
