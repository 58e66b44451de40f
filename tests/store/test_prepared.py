import pytest
from django.db.models import F

from sandbox import sandboxes
from sandbox.models import Lesson, Sandbox
from sandbox.store.prepared import prepared

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_prepared_query_gives_what_the_orm_gives_for_each_calls_arguments():
    def titled(title, seed):
        return Sandbox.objects.filter(seed__gte=seed, playing=False, title=title).order_by("seed")

    def fields(found):
        return [[getattr(each, field.attname) for field in Sandbox._meta.fields] for each in found]

    for seed, title in enumerate(["a", "it's 100%s", "a"]):
        sandboxes.create(seed, title)
    fetch = prepared(titled)
    for arguments, count in (("a", 0), 2), (("a", 1), 1), (("it's 100%s", 0), 1), (("' OR ''='", 0), 0):
        assert len(fetch(*arguments)) == count
        assert fields(fetch(*arguments)) == fields(titled(*arguments))


def test_its_instances_have_their_annotations_and_relations_and_can_be_saved(django_assert_num_queries):
    sandbox = sandboxes.create(title="before")
    Lesson.objects.create(sandbox=sandbox, scenario=b"", place={})
    fetch = prepared(
        lambda id: (
            Lesson.objects.filter(sandbox=id).select_related("sandbox").annotate(on=F("sandbox__playing"))
        )
    )
    (lesson,) = fetch(sandbox.id)
    with django_assert_num_queries(0):
        assert (lesson.on, lesson.sandbox.title, lesson.sandbox.created) == (False, "before", sandbox.created)
    lesson.sandbox.title = "after"
    lesson.sandbox.save()
    assert Sandbox.objects.get().title == "after"


def test_its_values_are_decoded_as_their_fields_would():
    sandbox = sandboxes.create()
    Lesson.objects.create(sandbox=sandbox, scenario=b"", place={"step": 3})
    fetch = prepared(lambda id: Lesson.objects.filter(sandbox=id).values_list("place", "sandbox__playing"))
    assert fetch(sandbox.id) == [({"step": 3}, False)]
