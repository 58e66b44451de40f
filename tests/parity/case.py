"""A case is a scenario file; its answer is what Kubernetes did with it, in `answers/` beside its folder."""

import json
from functools import cached_property
from pathlib import Path

import yaml

HERE = Path(__file__).parent


class Case:
    def __init__(self, file):
        self.file, self.name = file, file.stem
        self._answer_file = file.resolve().parent.parent / "answers" / f"{self.name}.json"

    @cached_property
    def steps(self):
        return yaml.load(self.file.read_bytes(), yaml.CSafeLoader)["steps"]

    def answer(self):
        return json.loads(self._answer_file.read_bytes())

    def write_answer(self, answer):
        """One fact a line, so that a new recording makes a readable diff."""
        steps = (
            ",\n".join(
                f" {json.dumps(key)}: {json.dumps(value, sort_keys=True)}" for key, value in facts.items()
            )
            for facts in answer
        )
        self._answer_file.parent.mkdir(exist_ok=True)
        self._answer_file.write_text("[{\n" + "\n}, {\n".join(steps) + "\n}]\n")


def cases():
    return [Case(file) for file in sorted(HERE.glob("cases/*.yaml"))]
