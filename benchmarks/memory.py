"""How much memory a server has needed."""

from pathlib import Path

from tests.live import Server


def peak_mebibytes(server: Server) -> float:
    """Its highest resident size so far, which only Linux keeps."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
