import os
from typing import Any

from django.core.management.commands import runserver

from sandbox import server


class Command(runserver.Command):
    help = "Migrates, then serves the page, REST and the WebSocket and runs the worker. Reloads on edits."
    addr: str
    port: str

    def inner_run(self, *_args: Any, **options: Any) -> None:
        if not options["skip_checks"]:
            self.check(display_num_errors=True)
        try:
            server.serve(server.listen(self.addr, int(self.port)), self._announce)
        except server.CannotServe as error:
            self.stderr.write(str(error))
            os._exit(1)  # under the reloader this is not the main thread, which sys.exit would not end

    def _announce(self, address: str) -> None:
        self.stdout.write(f"Serving at {address}/ (Ctrl-C stops it)")
        self.stdout.flush()
