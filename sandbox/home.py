"""The data folder, which is chosen before Django reads its settings."""

import os
from pathlib import Path

import platformdirs

DATA_DIR_VARIABLE = "KUBESANDBOX_DATA_DIR"
DEFAULT_PORT = 8000


def data_dir() -> Path:
    chosen = os.environ.get(DATA_DIR_VARIABLE)
    return Path(chosen or platformdirs.user_data_dir("kubesandbox", appauthor=False)).resolve()


def address_file() -> Path:
    """Holds the address at which the folder was last served."""
    return data_dir() / "address"


def last_address() -> str:
    return address_file().read_text() if address_file().exists() else f"http://127.0.0.1:{DEFAULT_PORT}"


def use_settings(folder: Path | None = None) -> None:
    if folder:
        os.environ[DATA_DIR_VARIABLE] = str(folder)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sandbox.settings")
