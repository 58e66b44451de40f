import json

import pytest

from tests.browser.driving import node, pod
from tests.live import Server, session

KEY = "a-key-of-sixteen-or-more"
PREDICTION = {"question": "Will it run?", "choices": ["Yes", "No"], "answer": 1}
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"key": "hunter2"}}


def lesson(*objects):
    goal = {"text": "It is gone", "expect": {"count": 0}}
    scenario = {
        "apiVersion": "kubesandbox/v1",
        "kind": "Scenario",
        "chapters": [{"title": "One", "text": "", "steps": 1, "predict": PREDICTION}],
        "steps": [{"apply": [node(), pod("web"), *objects]}],
        "challenge": {
            "text": "Remove it.",
            "goals": [goal],
            "solution": [{"apply": list(objects) or [node()]}],
        },
    }
    return {"text": json.dumps(scenario)}


@pytest.fixture
def student(box):
    box.call("PUT", "lesson/", json=lesson())
    return box.using(box.view_token)


def attend(client, key=KEY, **fields):
    return client.request("POST", "students/", json={"student": key, **fields})


def test_a_student_has_one_vote_in_a_chapter_while_its_question_is_open(box, student):
    attend(student, vote=1)
    attend(student, KEY * 2, vote=2)
    assert attend(student, vote=2).json()["tally"] == {"2": 2}

    box.call("PUT", "lesson/place/", json={"phase": "playing"})
    assert attend(student, vote=1).status_code == 409
    box.call("PUT", "lesson/place/", json={"chapter": 1, "phase": "ready"})
    assert attend(student).json()["tally"] == {}


def test_only_the_teacher_is_told_the_students_names(box, student):
    attend(student, name="Front row")
    for client, names in (box, ["Front row"]), (student, []):
        with client.stream() as stream:
            room = stream.until(lambda message: "classroom" in message)["classroom"]
        assert (room["students"], [seat["name"] for seat in room["seats"]]) == (1, names)


def test_a_challenge_that_is_met_before_it_was_set_does_not_count(box, student):
    attend(student)
    copy = student.fork(student=KEY)

    def is_marked():
        assert copy.call("POST", "challenge/")["solved"]
        return attend(box).json()["seats"][0]["solved"]

    assert not is_marked()
    copy.call("PUT", "lesson/place/", json={"chapter": 1, "step": 1, "phase": "done"})
    assert is_marked()


def test_a_lesson_keeps_no_secret(box):
    box.call("PUT", "lesson/", json=lesson(SECRET))
    kept = json.dumps(box.get("lesson/"))
    assert kept.count('"Secret"') == 2 and "hunter2" not in kept


def test_a_server_for_a_room_answers_to_the_address_that_it_gives_out(tmp_path):
    server = Server(tmp_path).start("--port", "0", "--room")
    try:
        box = session().post(f"{server.url}/api/v1/sandboxes/", json={}).json()
        path, token = (
            f"{server.url}/api/v1/sandboxes/{box['id']}/",
            {"Authorization": f"Bearer {box['token']}"},
        )
        room = session().get(path, headers=token).json()["room"]
        as_from_the_room = {"Host": room.removeprefix("http://"), "Origin": room}
        assert "127.0.0.1" not in room
        assert session().get(path, headers=token | as_from_the_room).status_code == 200
        assert session().get(path, headers=token | {"Host": "example.com"}).status_code == 400
    finally:
        server.stop()
