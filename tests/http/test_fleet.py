"""POST /v1/fleet and `mazed fleet`. The unit tests hold the plans on every kind of world."""

import concurrent.futures
import json
import os
import random
import re
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

from contract import ROOT
from launcher import MAX_WAIT, environment, mazed_binary, wait_until
from plans import agents_of, check_plans

BAY = ["....", "#.##"]
PASSING = agents_of([((0, 0), (0, 3)), ((0, 3), (0, 0))])
SCENARIO = "version 1\n0\tbay.map\t4\t2\t0\t0\t3\t0\t3\n0\tbay.map\t4\t2\t3\t0\t0\t0\t3\n"
SVG = "{http://www.w3.org/2000/svg}"


def crowd(side, count):
    rng = random.Random(1)
    cells = [(row, col) for row in range(side) for col in range(side)]
    return {"maze": ["." * side] * side,
            "agents": agents_of(zip(rng.sample(cells, count), rng.sample(cells, count)))}


def fleet(server, **fields):
    return server.post("/v1/fleet", fields)


def busy_workers(server):
    return float(re.search(r"^mazed_workers_busy (\S+)", server.get("/metrics").text, re.M)[1])


def test_the_first_plan_is_the_same_on_any_number_of_workers(server, start_server):
    request = crowd(24, 200)
    answer = fleet(server, **request).ok()
    check_plans(request["maze"], request["agents"], answer)
    assert fleet(start_server("--workers", 1), **request).ok() == answer


def test_the_deadline_brings_the_best_plan_so_far(server):
    request = crowd(24, 200)
    answer = fleet(server, **request, improve_ms=600000, timeout_ms=1000).ok()
    check_plans(request["maze"], request["agents"], answer)
    assert answer["sum_of_costs"] <= fleet(server, **request).ok()["sum_of_costs"]


def test_one_worker_answers_small_requests_meanwhile_and_stops_when_the_client_leaves(start_server):
    server = start_server("--workers", 1, "--timeout-ms", 0)
    connection = server.connect()
    connection.request("POST", "/v1/fleet", json.dumps(crowd(24, 200) | {"improve_ms": 600000}))
    wait_until(lambda: busy_workers(server) == 1, what="the fleet to start")
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda _: server.solve(maze=BAY, destination=[0, 3])["length"],
                            range(20))) == {3}
    wait_until(lambda: busy_workers(server) == 1, what="the fleet to go on")
    connection.close()
    wait_until(lambda: busy_workers(server) == 0, what="the fleet to stop")


def test_a_path_has_a_cell_for_each_step(server):
    answer = fleet(server, maze=BAY, improve_ms=5000, output=["path"], agents=PASSING).ok()
    assert answer["plans"][0] == {
        "length": 5, "path": [[0, 0], [0, 1], [1, 1], [0, 1], [0, 2], [0, 3]]}


@pytest.mark.parametrize("world, plan", [
    ({"wrap": "horizontal"}, {"length": 1, "moves": "L"}),
    ({"links": [{"from": [1, 1], "to": [0, 2]}, {"from": [0, 3], "to": [0, 0], "cost": 9}]},
     {"length": 1, "moves": "J", "links": [1]}),
    ({"blocked": [[0, 2]], "edits": [{"rect": [1, 2, 1, 3], "cost": 1}]},
     {"length": 5, "moves": "RDRRU"}),
    ({"fences": [{"cell": [0, 2], "sides": "L"}]}, None),
    ({"one_way": [{"cell": [0, 2], "direction": "L"}]}, None),
])
def test_a_world_counts_inline_and_on_a_stored_map(server, world, plan):
    map_id = server.post("/v1/maps", {"maze": BAY}).json["id"]
    for place in {"maze": BAY}, {"map": map_id}:
        answer = fleet(server, **place, **world, agents=PASSING[:1]).ok()
        if plan:
            assert answer["plans"] == [plan]
        else:
            assert answer == {"solved": False, "reason": "no_path", "agent_index": 0,
                              "faults": [{"agent_index": 0, "reason": "no_path"}]}


def test_a_closure_names_every_agent_that_it_cuts_off(server):
    agents = agents_of(((row, 0), (row, 1 if row == 0 else 4)) for row in range(32))
    answer = fleet(server, maze=["..#.."] * 32, blocked=[[5, 0], [6, 4]], agents=agents).ok()
    reasons = dict.fromkeys(range(1, 32), "no_path")
    reasons |= {5: "source_blocked", 6: "destination_blocked"}
    assert answer["faults"] == [{"agent_index": i, "reason": why} for i, why in reasons.items()]


def test_a_live_map_is_followed(start_server):
    server = start_server()
    server.request("PUT", "/v1/live/bay", {"maze": BAY}).ok(201)
    check_plans(BAY, PASSING, fleet(server, map="bay", agents=PASSING).ok())
    closing = {"edits": [{"cell": [1, 1], "cost": 0}]}
    version = server.request("PATCH", "/v1/live/bay", closing).ok()["version"]
    assert fleet(server, map="bay", agents=PASSING).ok() == {
        "solved": False, "reason": "no_plan", "version": version}


def test_no_agents_need_no_steps(server):
    assert fleet(server, maze=BAY, agents=[]).ok() == {
        "solved": True, "sum_of_costs": 0, "makespan": 0, "lower_bound": 0, "optimal": True,
        "plans": []}


@pytest.mark.parametrize("fields, code, pointer", [
    ({"agents": None}, "missing_field", "/agents"),
    ({"agents": [{"source": [0, 0]}]}, "missing_field", "/agents/0/destination"),
    ({"agents": [[0, 0]]}, "invalid_field", "/agents/0"),
    ({"agents": agents_of([((0, 0), (0, 4))])}, "out_of_bounds", "/agents/0/destination"),
    ({"agents": PASSING + agents_of([((0, 3), (1, 1))])}, "invalid_field", "/agents/2/source"),
    ({"agents": PASSING + agents_of([((1, 1), (0, 3))])}, "invalid_field", "/agents/2/destination"),
    ({"improve_ms": -1}, "invalid_field", "/improve_ms"),
    ({"diagonal": "always"}, "unsupported_combination", "/diagonal"),
    ({"hex": "odd_r"}, "unsupported_combination", "/hex"),
    ({"agent_size": 2}, "unsupported_combination", "/agent_size"),
    ({"maze": ["..2.", "#.##"], "costs": {"2": 2}}, "unsupported_combination", "/costs"),
])
def test_a_bad_request_names_its_field(server, fields, code, pointer):
    problem = fleet(server, **{"maze": BAY, "agents": PASSING} | fields).problem(422, code)
    assert problem["pointer"] == pointer


def test_a_fleet_beyond_a_limit_is_refused(start_server):
    server = start_server("--max-agents", 2000, "--memory", "16MiB")
    assert "--max-agents" in fleet(server, **crowd(64, 2001)).problem(413, "too_large")["detail"]
    assert "--memory" in fleet(server, **crowd(400, 2000)).problem(413, "too_large")["detail"]


def cell_shown(motion, source, step, makespan):
    """Where an <animateMotion> of whole moves has its agent at a step."""
    points, times = ([float(key) for key in motion.get(name).split(";")]
                     for name in ("keyPoints", "keyTimes"))
    cells = [tuple(source)]
    for axis, count in re.findall(r"([hv])(-?\d+)", motion.get("path")):
        for _ in range(abs(int(count))):
            sign = 1 if int(count) > 0 else -1
            cells.append((cells[-1][0] + sign * (axis == "v"), cells[-1][1] + sign * (axis == "h")))
    time = (2 + step) / (makespan + 4)
    key = max(i for i in range(len(times) - 1) if times[i] <= time)
    share = (time - times[key]) / (times[key + 1] - times[key])
    return cells[round((points[key] + share * (points[key + 1] - points[key])) * (len(cells) - 1))]


def test_the_animation_follows_the_plan(server):
    request = crowd(8, 40)
    answer = fleet(server, **request, output="path").ok()
    picture = server.post("/v1/fleet", request, headers={"Accept": "image/svg+xml"})
    discs = {(int(disc.get("cy")), int(disc.get("cx"))): disc.find(SVG + "animateMotion")
             for disc in ElementTree.fromstring(picture.body).iter(SVG + "circle")}
    assert len(discs) == 40
    for path in (plan["path"] for plan in answer["plans"] if plan["length"]):
        assert path == [list(cell_shown(discs[tuple(path[0])], path[0], step, answer["makespan"]))
                        for step in range(len(path))]


@pytest.fixture
def command(tmp_path):
    def run(*flags, scenario=SCENARIO, status=0):
        (tmp_path / "bay.txt").write_text("\n".join(BAY))
        (tmp_path / "bay.scen").write_bytes(scenario.encode())
        done = subprocess.run([mazed_binary(), "fleet", "bay.txt", "bay.scen", *flags], text=True,
                              cwd=tmp_path, env=environment(), timeout=MAX_WAIT,
                              capture_output=True)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr
    return run


@pytest.mark.parametrize("scenario", [
    SCENARIO, "\ufeff" + SCENARIO.replace("\n", "\r\n") + "\r\n", SCENARIO.replace("\t", "  "),
    SCENARIO.replace("\t", ","), SCENARIO.replace("\t3\n", "\t3,0\n").replace("\t", ";"),
    SCENARIO.replace("bay.map", '"my bay.map"').removeprefix("version 1\n").rstrip()])
def test_the_command_gives_the_server_s_answer_however_it_was_saved(server, command, scenario):
    answer = fleet(server, maze=BAY, agents=PASSING).ok()
    assert json.loads(command("--json", scenario=scenario)) == answer


def test_the_command_takes_the_first_agents_and_writes_files(command, tmp_path):
    assert command("-n", "1", "-o", "plan.svg").startswith("sum of costs 3 (optimal)")
    assert (tmp_path / "plan.svg").read_text().count("<animateMotion") == 1
    assert command("--blocked", "1,1", status=1) == "unsolved: no_plan\n"


@pytest.mark.parametrize("flags, scenario, message", [
    (["-n", "3"], SCENARIO, "lists only 2"),
    (["--max-agents", "1"], SCENARIO, "--max-agents"),
    (["-o", "bay.txt"], SCENARIO, "is an input"),
    ([], SCENARIO[:-3], "Line 3 has 8 columns"),
    ([], SCENARIO.replace("\t3\t0\t3", "\t-3\t0\t3"), 'line 2 the destination x is "-3"'),
    ([], "version 1\n", "no agents"),
])
def test_the_command_says_what_is_wrong(command, flags, scenario, message):
    assert message in command(*flags, scenario=scenario, status=2)


def test_the_manual_s_command_prints_what_it_shows(tmp_path):
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/fleets.md").read_text(), re.S)[1]
    path = f"{os.path.dirname(mazed_binary())}:{os.environ['PATH']}"
    printed = subprocess.run(script, shell=True, check=True, text=True, capture_output=True,
                             cwd=tmp_path, env=environment({"PATH": path})).stdout
    assert printed.splitlines() == re.findall(r"^# (.*)", script, re.M)
