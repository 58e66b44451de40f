"""Install kubesandbox into a new virtualenv, and check that it works away from the checkout.

Usage: check_install.py WHEEL_OR_URL...
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import requests

START_SECONDS = 60


def check(requirement: str, folder: Path) -> None:
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", requirement], check=True)
    kubesandbox = programs / "kubesandbox"
    subprocess.run([kubesandbox, "run", "the-403"], cwd=folder, stdout=subprocess.DEVNULL, check=True)

    serve = [kubesandbox, "serve", "--port", "0", "--data-dir", "data", "--no-browser"]
    log = folder / "log"
    with log.open("w") as output, subprocess.Popen(serve, cwd=folder, stdout=output) as server:
        try:
            check_page(announced_address(server, log))
        finally:
            server.terminate()
    subprocess.run([*pip, "uninstall", "--quiet", "--yes", "kubesandbox"], check=True)


def announced_address(server: subprocess.Popen, log: Path) -> str:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if address := re.search(r"http://[\d.]+:\d+", log.read_text()):
            return address[0]
        time.sleep(0.1)
    sys.exit(f"The server did not start.\n{log.read_text()}")


def check_page(address: str) -> None:
    http = requests.Session()
    http.trust_env = False

    def get(path: str) -> str:
        answer = http.get(address + path, timeout=30)
        answer.raise_for_status()
        return answer.text

    page = get("/")
    assert '<div id="app">' in page, page
    assets = re.findall(r'"(/static/[^"]+)"', page + get("/api/v1/docs/"))
    assert "/static/app.js" in assets, assets
    for asset in assets:
        assert get(asset), f"{asset} is empty"
    assert "who-gets-evicted" in get("/api/v1/lessons/")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        venv.create(Path(scratch, "venv"))  # one for all, so that the libraries are fetched once
        for requirement in sys.argv[1:]:
            check(requirement, Path(scratch))
            print(f"{requirement} installs and serves the page.")
