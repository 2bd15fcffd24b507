"""Large units, occupied cells, straight lines and ties in `snap`, on every kind of map."""

import pytest


@pytest.fixture(params=["inline", "stored", "live"])
def on_map(request, server):
    """Turns the fields of a map into those that ask about it."""
    def keep(**fields):
        if request.param == "stored":
            return {"map": server.post("/v1/maps", fields).json["id"]}
        if request.param == "live":
            name = f"units-{request.node.originalname[5:40]}"
            assert server.request("PUT", f"/v1/live/{name}", fields).status in (200, 201)
            return {"map": name}
        return fields
    return keep


def test_a_large_unit_pays_the_highest_cost_that_it_covers(server, on_map):
    level = on_map(maze=["....", ".~~."], costs={"~": 7}, agent_size=2)
    assert server.solve(**level)["cost"] == 14


def test_a_large_unit_does_not_block_itself(server, on_map):
    level = on_map(maze=["....."] * 2, agent_size=2)
    own = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert server.solve(**level, occupied=own)["length"] == 3
    assert server.solve(**level, occupied=own + [[1, 2]])["reason"] == "no_path"


@pytest.mark.parametrize("snap", [{}, {"snap": 1}])
def test_a_field_keeps_its_own_origins_open(server, on_map, snap):
    question = on_map(maze=["...", "..."]) | snap | {"sources": [[0, 0]],
                                                     "occupied": [[0, 0], [0, 1]]}
    assert server.post("/v1/field", question).json["costs"] == [[0, None, 4], [1, 2, 3]]


def test_a_cheapest_straight_line_is_not_bent(server, on_map):
    level = on_map(maze=["......."] * 5, diagonal="always", diagonal_cost=1)
    ends = {"source": [2, 0], "via": [[2, 6]], "destination": [0, 6]}
    assert server.solve(**level, **ends, output=["moves"])["moves"] == "RRRRRRUU"


@pytest.mark.parametrize("row", [0, 2])
def test_snap_takes_the_near_face_of_a_shelf(server, on_map, row):
    answer = server.solve(**on_map(maze=[".....", ".###.", "....."]), source=[row, 0],
                          destination=[1, 2], snap=1)
    assert (answer["cost"], answer["destination"]) == (2, [row, 2])
