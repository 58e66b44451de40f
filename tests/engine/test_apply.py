import json

from tests.engine.builders import World, deployment, node, pod


def as_text(world, item):
    [result] = world.attempt(apply=json.dumps(item))
    return result


def node_selector(world):
    return world.get("Deployment", "web")["spec"]["template"]["spec"].get("nodeSelector")


def test_text_removes_a_field_that_the_last_apply_set_and_a_list_keeps_it():
    world = World()
    as_text(world, deployment(nodeSelector={"disk": "ssd"}))
    assert node_selector(world.apply(deployment())) == {"disk": "ssd"}
    as_text(world, deployment())
    assert node_selector(world) is None


def test_the_same_text_again_is_unchanged_and_replaces_no_pod():
    world = World(node())
    first = as_text(world, deployment(memory="1024Mi", cpu=0.5))
    pods = world.settle().pods()
    second = as_text(world, deployment(memory="1024Mi", cpu=0.5))
    assert (first.message, second.message) == ("deployment.apps/web created", "deployment.apps/web unchanged")
    assert world.settle().pods() == pods


def test_a_running_pod_can_be_applied_again_although_admission_added_to_it():
    world, tolerant = World(node()), pod("web", tolerations=[{"key": "team", "operator": "Exists"}])
    as_text(world, tolerant)
    assert as_text(world.settle(), tolerant).code == 200


def test_an_unknown_field_is_refused_in_text_and_only_warned_of_in_a_list():
    world, misspelled = World(), deployment(spec={"replica": 3})
    refusal = as_text(world, misspelled)
    assert refusal.code == 400
    assert refusal.message.endswith('strict decoding error: unknown field "spec.replica"')
    assert world.attempt(apply=[misspelled])[0].warnings == ('unknown field "spec.replica"',)


def test_a_refused_apply_is_not_remembered_as_the_last():
    world = World()
    as_text(world, deployment(nodeSelector={"disk": "ssd"}))
    assert as_text(world, deployment(replicas=-1)).code == 422
    as_text(world, deployment())
    assert node_selector(world) is None


def test_an_object_made_again_owes_nothing_to_the_apply_before_its_deletion():
    world = World()
    as_text(world, deployment(nodeSelector={"disk": "ssd"}))
    world.do(delete={"kind": "Deployment", "name": "web"}).apply(deployment(nodeSelector={"disk": "ssd"}))
    as_text(world, deployment())
    assert node_selector(world) == {"disk": "ssd"}


def test_a_fraction_of_a_byte_is_accepted_with_kubernetes_warning():
    assert as_text(World(), deployment(memory="256m")).warnings == (
        "spec.template.spec.containers[0].resources.requests[memory]: "
        'fractional byte value "256m" is invalid, must be an integer',
    )
    assert as_text(World(), pod("whole", memory="0.5Gi")).warnings == ()
