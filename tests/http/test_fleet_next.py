"""POST /v1/fleet/next and `mazed fleet next`. The unit tests walk long shifts on any world."""

import json
import random
import subprocess
import urllib.parse

import pytest

from launcher import MAX_WAIT, environment, mazed_binary
from plans import next_cells

AISLES = ["." * 14, *[".###.####.###.", "." * 14] * 4]
ROBOT = {"source": [0, 0], "goals": [[0, 2]]}


def ask(server, **fields):
    return server.post("/v1/fleet/next", fields)


@pytest.mark.parametrize("fields, plans", [
    ({"maze": ["..."], "horizon": 5,
      "agents": [{"source": [0, 0], "goals": [[0, 0], {"cell": {"row": 0, "col": 1}, "dwell": 2},
                                              {"x": 2, "y": 0}]}]},
     [{"moves": "RWWRW", "reached": [0, 3, 4]}]),
    ({"maze": ["...", "#.#"], "horizon": 2, "output": ["after"],
      "agents": [{"source": [0, 1]}, ROBOT]},
     [{"moves": "DW", "reached": [], "after": []},
      {"moves": "RR", "reached": [2], "after": [[1, 0, 1]]}]),
    ({"maze": ["..."], "horizon": 2, "output": "path", "agents": [ROBOT | {"committed": "WRR"}]},
     [{"path": [[0, 0], [0, 0], [0, 1]], "reached": []}]),
    ({"maze": ["..", "#."], "horizon": 3, "rotate": True,
      "agents": [{"source": [1, 1], "heading": "U", "goals": [[0, 0]]}]},
     [{"moves": "U<L", "reached": [3]}]),
    ({"maze": ["#.."], "horizon": 2, "agents": [ROBOT]}, [{"moves": "RR", "reached": [2]}]),
    ({"maze": ["##."], "agents": [ROBOT]}, [{"moves": "W", "reached": [], "reason": "no_path"}]),
    ({"maze": ["..#"], "horizon": 2,
      "agents": [{"source": [0, 0], "goals": [[0, 1], [0, 2], [0, 0]]}]},
     [{"moves": "RW", "reached": [1], "reason": "destination_blocked"}]),
    ({"maze": ["..#"], "snap": 1, "agents": [ROBOT]},
     [{"moves": "R", "reached": [1], "source": [0, 0], "goals": [[0, 1]]}]),
    ({"maze": [".~.", "..."], "costs": {"~": 9}, "horizon": 4, "agents": [ROBOT]},
     [{"moves": "DRRU", "reached": [4]}]),
    ({"maze": [".#.#."], "links": [{"from": [0, 0], "to": [0, 2]}, {"from": [0, 0], "to": [0, 4]}],
      "horizon": 3, "agents": [ROBOT | {"committed": "J", "links": [1]}]},
     [{"moves": "JJJ", "links": [1, 1, 0], "reached": [3]}]),
    ({"maze": ["..."], "state": "not a state ☃", "agents": [ROBOT]},
     [{"moves": "R", "reached": []}]),
    ({"maze": ["..."], "one_way": [{"cell": [0, 2], "direction": "R"}],
      "agents": [{"source": [0, 0], "committed": "R"}, {"source": [0, 1], "goals": [[0, 0]]}]},
     [{"moves": "R", "reached": []}, {"moves": "R", "reached": []}]),
    ({"maze": ["..."], "agents": []}, []),
])
def test_a_request_gets_its_plans(server, fields, plans):
    assert ask(server, **fields).ok()["plans"] == plans


@pytest.mark.parametrize("fields, code, pointer", [
    ({"horizon": 1001}, "invalid_field", "/horizon"),
    ({"state": 7}, "invalid_field", "/state"),
    ({"diagonal": "always"}, "unsupported_combination", "/diagonal"),
    ({"rotate": True}, "missing_field", "/agents/0/heading"),
    ({"agents": [ROBOT | {"heading": "R"}]}, "invalid_field", "/agents/0/heading"),
    ({"agents": [ROBOT, ROBOT]}, "invalid_field", "/agents/1/source"),
    ({"agents": [{"source": [0, 0], "destination": [0, 2]}]}, "unknown_field",
     "/agents/0/destination"),
    ({"agents": [ROBOT | {"goals": [0, 2]}]}, "invalid_field", "/agents/0/goals"),
    ({"agents": [ROBOT | {"goals": [{"dwell": 2}]}]}, "missing_field", "/agents/0/goals/0/cell"),
    ({"agents": [ROBOT | {"goals": [{"cell": [0, 1], "dwell": -1}]}]}, "invalid_field",
     "/agents/0/goals/0/dwell"),
    ({"agents": [ROBOT | {"committed": "r"}]}, "invalid_field", "/agents/0/committed"),
    ({"agents": [ROBOT | {"committed": ">"}]}, "invalid_field", "/agents/0/committed"),
    ({"agents": [ROBOT | {"committed": "RU"}]}, "invalid_field", "/agents/0/committed"),
    ({"agents": [ROBOT | {"committed": "R"}, {"source": [0, 2], "committed": "L"}]},
     "invalid_field", "/agents/1/committed"),
    ({"agents": [ROBOT | {"committed": "RR"}, {"source": [0, 1]}]}, "invalid_field",
     "/agents/0/committed"),
    ({"maze": [".#.#."], "links": [{"from": [0, 0], "to": [0, 2]}, {"from": [0, 0], "to": [0, 4]}],
      "agents": [ROBOT | {"committed": "J"}]}, "invalid_field", "/agents/0/committed"),
])
def test_a_bad_request_names_its_field(server, fields, code, pointer):
    problem = ask(server, **{"maze": ["..."], "agents": [ROBOT]} | fields).json
    assert (problem["code"], problem["pointer"]) == (code, pointer), problem


def test_a_goal_without_its_cell_is_named_in_the_message(server):
    problem = ask(server, maze=["..."], agents=[ROBOT | {"goals": [{"dwell": 2}]}]).json
    assert problem["detail"].startswith("`agents[0].goals[0]` needs `cell`")


def test_replicas_agree_on_a_live_map_whose_aisle_closes_and_reopens(start_server, tmp_path):
    store = ("--store", tmp_path / "maps.db")
    replicas = [start_server(*store), start_server(*store, "--workers", 1)]
    version = replicas[0].request("PUT", "/v1/live/floor", {"maze": AISLES}).ok(201)["version"]
    rng = random.Random(1)
    cells = [[row, col] for row, text in enumerate(AISLES) for col, cell in enumerate(text)
             if cell == "."]
    at, goals, finished, state = rng.sample(cells, 24), rng.choices(cells, k=24), [0] * 24, ""
    for step in range(150):
        is_closed = 40 <= step < 80
        if step in (40, 80):
            edit = {"rect": [4, 5, 4, 8], "cost": 0 if is_closed else 1}
            version = replicas[0].request("PATCH", "/v1/live/floor",
                                          {"edits": [edit]}).ok()["version"]
        request = {"map": "floor", "min_version": version, "state": state,
                   "agents": [{"source": cell, "goals": [goal]} for cell, goal in zip(at, goals)]}
        answer = ask(replicas[step % 2], **request).ok()
        if step % 10 == 0:
            assert ask(replicas[1], **request).ok() == answer
        floor = [*AISLES[:4], ".....####....." if is_closed else AISLES[4], *AISLES[5:]]
        at = next_cells(floor, at, [plan["moves"] for plan in answer["plans"]])
        state = answer["state"]
        for agent, plan in enumerate(answer["plans"]):
            assert is_closed or "reason" not in plan
            if plan["reached"]:
                goals[agent] = rng.choice(cells)
                finished[agent] += 1
    assert min(finished) >= 3


def test_kept_tables_give_way_to_other_jobs(start_server):
    server = start_server("--memory", "24M")
    for side in range(120, 130):
        agents = [{"source": [0, col], "goals": [[side - 1, col]]} for col in range(side)]
        assert len(ask(server, maze=["." * side] * side, agents=agents).ok()["plans"]) == side
    crowd = [{"source": [row, col], "goals": [[299 - row, col]]} for row in range(2)
             for col in range(300)]
    assert ask(server, maze=["." * 300] * 300, agents=crowd).status == 413


def test_the_query_string_and_the_command_give_the_same_answer(server, tmp_path):
    agents = [ROBOT | {"heading": "D"}, {"source": [1, 1], "heading": "U"}]
    fields = {"rotate": True, "horizon": 3, "output": ["after"], "maze": ["...", "#.#"],
              "agents": agents}
    state = ask(server, **fields).ok()["state"]
    answer = ask(server, **fields, state=state).ok()
    query = urllib.parse.urlencode({"rotate": "true", "horizon": 3, "output": "after",
                                    "state": state,
                                    "agents": json.dumps(agents)})
    assert server.post(f"/v1/fleet/next?{query}", {"maze": fields["maze"]}).ok() == answer
    (tmp_path / "bay.txt").write_text("...\n#.#\n")
    (tmp_path / "robots.json").write_text("\ufeff" + json.dumps(agents, indent=1))
    printed = subprocess.run(
        [mazed_binary(), "fleet", "next", "bay.txt", "robots.json", "--rotate", "--horizon", "3",
         "--output", "after", "--state", state],
        cwd=tmp_path, env=environment(), timeout=MAX_WAIT, capture_output=True, check=True).stdout
    assert json.loads(printed) == answer
