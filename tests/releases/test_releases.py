"""What users stored with any release opens, whole."""

import json
import lzma
import subprocess
from importlib.metadata import version

import pytest

from tests.live import KUBESANDBOX, Client, Server
from tests.releases.samples import DATABASE, HERE, SEEN, objects_in, packed, past_of

RELEASES = sorted(path.parent for path in HERE.glob(f"*/{SEEN}.xz"))


def seen_in(release):
    return json.loads(lzma.decompress(packed(release, SEEN).read_bytes()))


def holds(found, stored):
    """A later release may show more fields."""
    if isinstance(stored, dict):
        return all(field in found and holds(found[field], value) for field, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored, strict=True))
    return found == stored


def test_this_release_has_left_its_samples():
    assert version("kubesandbox") in [release.name for release in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_database_opens_with_its_objects_events_and_past_and_goes_on(release, tmp_path):
    (tmp_path / DATABASE).write_bytes(lzma.decompress(packed(release, DATABASE).read_bytes()))
    with Server(tmp_path) as server:
        for name, seen in seen_in(release).items():
            box = Client(server.url, seen["id"], seen["token"])
            assert holds(objects_in(box, seen["objects"]), seen["objects"]), name
            assert (len(box.objects("Event")), past_of(box)) == (seen["events"], seen["past"]), name
            assert box.request("GET", "export/").ok, name
            assert box.get()["now"] + 60_000 == box.run(seconds=60)["now"], name


@pytest.mark.parametrize(
    "file", sorted(HERE.glob("*/*.yaml")), ids=lambda file: f"{file.parent.name}/{file.name}"
)
def test_a_scenario_file_plays_to_the_same_pods(file):
    played = subprocess.run([KUBESANDBOX, "run", file, "-o", "json"], capture_output=True, text=True)
    assert played.returncode in (0, 1), played.stderr
    stored = seen_in(file.parent)[file.stem]["objects"]["Pod"]
    rows = json.loads(played.stdout)["picture"]["nodes"]
    placed = {(each["name"], row["name"]) for row in rows for each in row["pods"]}
    running = [each for each in stored if each["status"]["phase"] == "Running"]
    assert placed == {(each["metadata"]["name"], each["spec"]["nodeName"]) for each in running} != set()
