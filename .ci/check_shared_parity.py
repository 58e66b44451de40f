"""`parity check` on PostgreSQL and Redis with two workers. Two web processes take half the cases each."""

import subprocess
import sys
from pathlib import Path

from tests.deployment import Deployment

parity = Path(sys.argv[1])
cases = sorted(parity.glob("cases/*.yaml"))
with Deployment(webs=2, workers=2) as deployment:
    checks = [
        subprocess.Popen([sys.executable, parity / "parity", "check", "--url", url, *cases[half::2]])
        for half, url in enumerate(deployment.urls)
    ]
    statuses = [check.wait() for check in checks]
sys.exit(any(statuses))
