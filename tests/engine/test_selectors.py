import pytest

from sandbox.engine.objects.selectors import Selector

LABELS = {"app": "web", "example.com/size": "3"}


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("", True),
        ("app=web", True),
        ("app == web, example.com/size", True),
        ("app!=web", False),
        ("tier!=db", True),
        ("app in (db, web),tier notin (db)", True),
        ("!app", False),
        ("example.com/size>2", True),
        ("app>2", False),
    ],
)
def test_text_selectors(text, matches):
    assert Selector.parse(text).matches(LABELS) is matches


@pytest.mark.parametrize("text", ["app=web,", "app in web", "=web", "app=a b", "app: web"])
def test_what_is_not_a_selector_is_refused(text):
    with pytest.raises(ValueError, match="not a label selector"):
        Selector.parse(text)
