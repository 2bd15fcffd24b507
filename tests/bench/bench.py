"""Measures mazed beside baselines and peers, and prints Markdown. It fails only when answers
disagree; a missed target is reported."""

import argparse
import functools
import os
import pathlib
import platform
import re

import aisles
import changes
import deadlines
import dynamic
import fleets
import fences
import javascript
import level_files
import live_maps
import maps
import pictures
import profiles
import puzzles
import questions
import rules
import scaling
import searches
import serving
import shifts
import single
from report import Targets

SECTIONS = {section.__name__.replace("_", "-"): section for section in [
    single.single_four_way, single.single_eight_way, single.single_weighted, rules.rules,
    searches.four_way, searches.eight_way, searches.weighted, searches.libraries,
    searches.stored_four_way, searches.stored_eight_way, searches.stored_weighted,
    changes.changes, changes.changes_weighted, profiles.profiles, profiles.ticks,
    aisles.one_way_aisles, aisles.picks, aisles.areas,
    questions.questions, serving.matrix, serving.serpentine, serving.small, serving.latency,
    deadlines.deadlines, dynamic.live, live_maps.freshness, live_maps.overlays, live_maps.openings,
    fleets.fleet, fleets.large_fleet, shifts.shifts, shifts.turning_shift, shifts.large_shift,
    pictures.pictures,
    javascript.package, javascript.small_maps, level_files.levels, level_files.robots,
    puzzles.maze_questions, puzzles.generators,
    fences.fences, scaling.growth, scaling.query_growth, scaling.workers,
]}

# Generated maps that join the given ones, since benchmark sets are short of them.
ADDED_KINDS = "corridors2", "corridors16", "small-rooms", "noise35", "open"


class Bench:
    """What a section is given."""

    def __init__(self, options):
        self.options = options
        self.rounds = options.rounds
        self.targets = Targets()

    @functools.cached_property
    def _all_maps(self):
        if not self.options.maps:
            return [maps.generate(kind, 340 if kind == "warehouse" else 512) for kind in maps.KINDS]
        given = maps.read_folder(self.options.maps, (".bench.scen", ".scen", ".map.scen"))
        return [map_.sample(200) for map_ in given] + [
            maps.generate(kind, 512) for kind in ADDED_KINDS]

    @property
    def maps(self):
        chosen = [map_ for map_ in self._all_maps if re.search(self.options.only, map_.name)]
        if not chosen:
            raise SystemExit(f"no map's name matches {self.options.only}")
        return chosen

    def map_like(self, fits, kind, side):
        """The first map that fits, or else a generated one."""
        return next(filter(fits, self._all_maps), None) or maps.generate(kind, side)


def parse_options():
    parser = argparse.ArgumentParser(
        prog="make bench ARGS=", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n" + "\n".join(f"  {name:18}{section.__doc__}"
                                         for name, section in SECTIONS.items()))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="all of them by default")
    parser.add_argument("--maps", metavar="FOLDER", help="of .map and .scen files")
    parser.add_argument("--dynamic", metavar="FOLDER", help="of .scen and .patch files")
    parser.add_argument("--fleet", metavar="FOLDER", help="of .map and .scen files of agents")
    parser.add_argument("--only", default="", metavar="REGEX", help="the maps whose names match")
    parser.add_argument("--rules", default="", metavar="REGEX", help="the rules whose names match")
    parser.add_argument("--rounds", type=int, default=3, help="for each median (3)")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}; there are {', '.join(SECTIONS)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def machine():
    model = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} CPUs"


def main():
    options = parse_options()
    bench = Bench(options)
    origin = "given and generated" if options.maps else "generated"
    print(f"Measured on {machine()}, with {origin} maps.\n")
    for name in options.sections or SECTIONS:
        SECTIONS[name](bench)
    bench.targets.print()


if __name__ == "__main__":
    main()
