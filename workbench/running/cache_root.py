"""Where results and Lean's exports are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    return Path(os.environ.get("LEMMALAB_CACHE") or platformdirs.user_cache_dir("lemmalab")).absolute()
