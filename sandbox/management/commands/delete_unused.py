from argparse import ArgumentParser
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sandbox import deleting
from sandbox.models import Sandbox

_MOST_DAYS = 36_500


class Command(BaseCommand):
    help = "Deletes, for good, the sandboxes that nobody has opened or called for some days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--days", type=int, required=True)
        parser.add_argument("--dry-run", action="store_true", help="Only list them.")

    def handle(self, *_args: Any, days: int, dry_run: bool, **_options: Any) -> None:
        if not 1 <= days <= _MOST_DAYS:
            raise CommandError(f"--days must be from 1 to {_MOST_DAYS:,}.")
        unused, count = deleting.unused_for(timedelta(days=days)), 0
        for sandbox_id in list(unused.values_list("id", flat=True)):
            with suppress(Sandbox.DoesNotExist):  # it has been opened or deleted meanwhile
                sandbox = unused.get(id=sandbox_id)
                if not dry_run:
                    deleting.delete(sandbox_id)
                self.stdout.write(f"{sandbox_id}  {sandbox.title or 'Untitled'}")
                count += 1
        self.stdout.write(f"{'Would delete' if dry_run else 'Deleted'}: {count:,}")
