import pytest

from sandbox.engine.objects.curves import parse_curve
from sandbox.formats.errors import InputError
from sandbox.formats.sources import read_source
from sandbox.formats.usage import MOST_POINTS

MIB = 2**20


def curves(text, name="usage.csv"):
    return {
        (
            item["metadata"].get("namespace", ""),
            item["metadata"]["name"],
            part.get("name", ""),
            resource,
        ): parse_curve(resource, amount)
        for item in read_source(name, text).objects()
        for part in (item, *item["containers"])
        for resource, amount in part.get("usage", {}).items()
    }


@pytest.mark.parametrize(
    "text",
    [
        "time,pod,memory,cpu\n0,web,512Mi,250m\n60,web,1536Mi,1.5\n",
        "Usage of the shop\n\nTime;Pod;Memory (GiB);CPU (cores)\r\n"
        "12:00;web;0,5;0,25\r\n;;;\r\n12:01;web;1,5;1,5",
        "pod\tcpu_millicores\tmemory_mib\ttimestamp\nweb\t1500\t1536\t1756728060\nweb\t250\t512\t1756728000",
        'Date,Pod,Memory,Memory limit,CPU\n2025-09-01 14:00+02:00,web,"536,870,912",9Gi,.25\n'
        "2025-09-01T12:01:00Z,web,1.5 GiB,9Gi,1500m",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert curves(text) == {
        ("", "web", "", "memory"): ((0, 512 * MIB), (60_000, 1536 * MIB)),
        ("", "web", "", "cpu"): ((0, 250), (60_000, 1500)),
    }


def test_kubectl_top_is_read_for_nodes_and_containers():
    text = """
NAME    CPU(cores)   CPU%        MEMORY(bytes)   MEMORY%
node1   250m         6%          3000Mi          19%
node2   <unknown>    <unknown>   <unknown>       <unknown>
NAMESPACE   POD         NAME      CPU(cores)   MEMORY(bytes)
shop        memcached   cache     3m           40Mi
                                  ________     ________
                                  3m           40Mi
"""
    memory = {key[:3]: curve[0][1] // MIB for key, curve in curves(text, "top").items() if key[3] == "memory"}
    assert memory == {("", "node1", ""): 3000, ("shop", "memcached", "cache"): 40}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("pod,memory\nweb,512", "line 2: memory: 512 has no unit"),
        ('pod,memory_mib\nweb,"1,536"', "could mark decimals or thousands"),
        ("pod;memory_mib\nweb;2.048", "could have decimals or thousands"),
        ("time,pod,memory\n01/02/2025,web,1Gi", "line 2: time"),
        ("pod,memory\nweb,1Gi\nweb,2Gi", "line 3: memory: web already has another reading"),
        ("pod,memory\nweb,lots", '"lots" is not an amount'),
        ("pod,memory\nweb,1Gi,more", "3 cells"),
        ("pod,memory,memory_peak\nweb,1Gi,2Gi", "two columns"),
        ("sn,size\nweb,1Gi", "needs a column"),
    ],
)
def test_what_is_ambiguous_is_refused_by_its_line(text, said):
    with pytest.raises(InputError, match=said):
        curves(text)


def test_a_long_series_is_thinned_and_keeps_its_peak():
    rows = [f"{second},web,{9000 if second == 777 else 100}Mi" for second in range(5000)]
    (curve,) = curves("\n".join(["time,pod,memory", *rows])).values()
    assert len(curve) <= MOST_POINTS and (777_000, 9000 * MIB) in curve
