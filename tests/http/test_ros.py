"""ROS maps: a YAML file and its image."""

import pytest

from levels import form, pgm, png_with_alpha, ros_yaml

SHADES = [[0, 50, 100, 150, 205, 254]]


def ask(server, yaml, image=pgm(SHADES), **query):
    body, headers = form(("map", "map.yaml", yaml), ("image", "map.pgm", image))
    return server.post("/v1/solve", body, headers=headers, query={"output": "maze"} | query)


def occupancies(server, yaml, *image):
    """Read back through `costs`, which gives each occupancy a cost of its own."""
    costs = ",".join(f"{value}:{value + 2}" for value in range(-1, 101))
    return [cost - 2 for cost in ask(server, yaml, *image, costs=costs).ok()["maze"][0]]


@pytest.mark.parametrize("keys, expected", [
    ({}, [100, 100, -1, -1, 0, 0]),
    ({"free_thresh": 0.196}, [100, 100, -1, -1, -1, 0]),
    ({"occupied_thresh": 0.9}, [100, -1, -1, -1, 0, 0]),
    ({"negate": 1}, [0, 0, -1, -1, 100, 100]),
    ({"negate": "true", "mode": "Trinary"}, [0, 0, -1, -1, 100, 100]),
    ({"mode": "scale"}, [100, 100, 89, 40, 0, 0]),
    ({"mode": "raw", "negate": 1}, [0, 50, 100, -1, -1, -1]),
], ids=str)
def test_shades_become_occupancies(server, keys, expected):
    assert occupancies(server, ros_yaml(**keys)) == expected
    assert ask(server, ros_yaml(**keys)).ok()["maze"] == [[value == 0 for value in expected]]


@pytest.mark.parametrize("mode", ["trinary", "scale"])
def test_the_grey_of_a_map_saver_is_unknown_whatever_the_threshold(server, mode):
    saved = pgm([[0, 205, 254]])
    assert occupancies(server, ros_yaml(mode=mode, free_thresh=0.25), saved) == [100, -1, 0]
    assert ask(server, ros_yaml(mode=mode), saved, open="-1,0").ok()["maze"] == [[0, 1, 1]]


@pytest.mark.parametrize("mode, expected", [
    ("trinary", [0, -1, -1]), ("scale", [0, -1, -1]), ("raw", [-1, -1, 0])])
def test_a_pixel_that_is_not_opaque_is_unknown(server, mode, expected):
    image = png_with_alpha([[(255, 255), (255, 254), (0, 0)]])
    assert occupancies(server, ros_yaml(mode=mode), image) == expected


def test_the_hint_about_partly_occupied_cells_opens_them(server):
    options = ask(server, ros_yaml(mode="scale")).ok()["hint_options"]
    assert ask(server, ros_yaml(mode="scale"), **options).ok()["maze"] == [[0, 0, 1, 1, 1, 1]]


@pytest.mark.parametrize("yaml", [
    ros_yaml(),
    "".join(reversed(ros_yaml().splitlines(True))),
    "\ufeff# saved\r\n---\r\n" + ros_yaml(image='"/home/robot/map.pgm"').replace("\n", " # x\r\n"),
    ros_yaml(origin="\n  - -1\n  - 2\n  - -0.0", other="{a: [1]}"),
])
def test_the_map_sets_the_frame(server, yaml):
    image = pgm([[254, 254, 254], [254, 0, 254]])
    answer = ask(server, yaml, image, coordinates="world", source="-1,2", destination="0.4,2.4",
                 output="corners").ok()
    assert answer["corners"] == [[-0.75, 2.25], [-0.75, 2.75], [0.25, 2.75], [0.25, 2.25]]
    assert answer["cost"] == 2 and "hint" not in answer


def test_a_yaw_is_ignored_with_a_hint(server):
    answer = ask(server, ros_yaml(origin=[0, 0, 1.57]), coordinates="world", source="2.1,0.1").ok()
    assert answer["source"] == [2.25, 0.25] and "yaw" in answer["hint"]


@pytest.mark.parametrize("keys, words", [
    ({"free_thresh": None}, "free_thresh"), ({"resolution": "0,05"}, "line 2"),
    ({"resolution": 0}, "positive"), ({"origin": [0, 0]}, "yaw"), ({"mode": "binary"}, "trinary"),
    ({"origin": "[1e300, 0, 0]"}, "out of range"), ({"negate": "[1"}, "YAML"),
    ({"negate": "0\nnegate: 1"}, "twice")], ids=str)
def test_a_fault_in_the_yaml_is_named(server, keys, words):
    assert words in ask(server, ros_yaml(**keys)).problem(400, "unreadable_file")["detail"]


@pytest.mark.parametrize("other", ["x" * 20000, "[" * 300 + "]" * 300], ids=["long", "deep"])
def test_a_yaml_that_is_no_few_lines_is_too_large(server, other):
    ask(server, ros_yaml(other=other)).problem(413, "too_large")


def test_the_server_opens_no_path_that_the_yaml_names(server, tmp_path):
    (tmp_path / "map.pgm").write_bytes(pgm(SHADES))
    answer = server.post("/v1/solve", ros_yaml(image=tmp_path / "map.pgm"))
    assert '"map.pgm"' in answer.problem(422, "missing_field")["detail"]


def test_a_directive_that_would_outgrow_the_memory_budget_is_refused(server):
    answer = ask(server, "%TAG !a! tag:long\n---\n" + ros_yaml())
    assert "%TAG" in answer.problem(400, "unreadable_file")["detail"]
