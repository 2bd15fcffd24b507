"""Other planners of fleets that keep running, on a shift's own starts and goals. Each simulates the
shift itself on one core, and hands out goals in the order of Shift.run. Their preparation before
the first step is not timed."""

import csv
import json
import os
import pathlib
import statistics
import tempfile
from typing import NamedTuple

import maps
from peers import output_of, program_named_by


class Result(NamedTuple):
    """Both are None without the peer's program."""
    goals_per_step: float | None = None
    ms_per_step: float | None = None


def write_lines(path: pathlib.Path, header: object, lines) -> pathlib.Path:
    path.write_text("".join(f"{line}\n" for line in [header, *lines]))
    return path


def write_map(shift, folder: pathlib.Path) -> pathlib.Path:
    rows = [row.replace(maps.WALL, "@") for row in shift.rows]
    return maps.Map(shift.name, rows, []).write(folder)[0]


def cell_numbers(shift, cells) -> list[int]:
    return [row * len(shift.rows[0]) + col for row, col in cells]


def run_epibt(program: pathlib.Path, shift, steps: int, **settings) -> Result:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        settings |= {
            "map_file": write_map(shift, folder), "output_path": folder, "steps_num": steps,
            "agents_path": write_lines(folder / "agents.csv", "agent id,row,col", (
                f"{agent},{row},{col}" for agent, (row, col) in enumerate(shift.sources))),
            "tasks_path": write_lines(folder / "tasks.csv", "targets",
                                      cell_numbers(shift, shift.goals)),
            "scheduler_type": "CONST", "n_tasks": 0}
        config = write_lines(folder / "config", "",
                             (f"{key} = {value}" for key, value in settings.items()))
        # It reads guidance_graphs/ from the working folder, and is built as bin/main.
        output_of([program, config], cwd=program.parent.parent)
        metrics = dict(csv.reader((folder / "0" / "metrics.csv").read_text().splitlines()))
    assert metrics["task type"] == "LMAPF", "EPIBT must be built without rotation"
    assert int(metrics["agents num"]) == shift.count, metrics
    return Result(int(metrics["finished tasks"]) / steps, float(metrics["avg planner time (ms)"]))


def epibt(shift, steps: int, improve_ms: int = 0) -> Result:
    """The best of its runs with and without lanes. CITY's lanes alternate, and fit any map.
    Those of SORTATION and WAREHOUSE fit only maps of 140 rows."""
    if not (program := program_named_by("EPIBT")):
        return Result()
    guided = "RANDOM" if shift.name == "random-32-32-20" else "CITY"
    # Without improvement, step_time is only a limit, which must not cut a step short.
    return max(run_epibt(pathlib.Path(program), shift, steps, map_type=guided,
                         graph_guidance_type=guidance, step_time=improve_ms or 1000,
                         planner_type="EPIBT_LNS" if improve_ms else "EPIBT")
               for guidance in ("DISABLE", "ENABLE"))


def run_league_entry(program: str, shift, steps: int, **options) -> Result:
    """A program that takes the input of the League of Robot Runners 2023."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        problem = {"mapFile": write_map(shift, folder).name, "teamSize": shift.count,
                   "numTasksReveal": 1, "taskAssignmentStrategy": "roundrobin"}
        for key, cells in ("agentFile", shift.sources), ("taskFile", shift.goals):
            problem[key] = write_lines(folder / key, len(cells), cell_numbers(shift, cells)).name
        (folder / "problem.json").write_text(json.dumps(problem))
        output_of([program, "--inputFile", folder / "problem.json", "--simulationTime", str(steps),
                   "--output", folder / "result.json", "--fileStoragePath", folder], **options)
        result = json.loads((folder / "result.json").read_text())
    assert result["AllValid"] == "Yes" and len(result["plannerTimes"]) == steps, shift.name
    return Result(result["numTaskFinished"] / steps, 1e3 * statistics.fmean(result["plannerTimes"]))


def guided_pibt(shift, steps: int) -> Result:
    program = program_named_by("GUIDED_PIBT")
    return run_league_entry(program, shift, steps) if program else Result()


def wppl(shift, steps: int, improve_ms: int) -> Result:
    """Its agents must turn, and start facing right. It has its own settings and lanes for the map,
    in the folder above build/lifelong, and only their time is changed."""
    if not (program := program_named_by("WPPL")):
        return Result()
    root = pathlib.Path(program).parent.parent
    settings = json.loads((root / "configs" / f"{shift.name}.json").read_text())
    settings["LNS"]["cutoffTime"] = improve_ms / 1e3
    with tempfile.NamedTemporaryFile("w") as config:
        json.dump(settings, config)
        config.flush()
        return run_league_entry(program, shift, steps, cwd=root, env=os.environ | {
            "CONFIG_PATH": config.name, "LNS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})
