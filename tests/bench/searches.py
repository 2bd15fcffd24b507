"""Point-to-point search: each map's queries in one batch on one worker, beside the peers."""

import peers
from measure import published, race
from report import Comparison, mean, print_table
from service import EIGHT_WAY, FOUR_WAY, inline, mazed_on_one_cpu, release_on_one_cpu

MOVES = {"output": ["moves"]}
CORNERS = {"output": ["corners"]}
SLOW_SAMPLE = 20  # queries a map, where a search takes milliseconds


def compare(bench, contestants_for, maps=None, rounds=None, known_for=lambda map_: None):
    """`contestants_for` is given this server, the release or None, and a map."""
    comparison = Comparison()
    with mazed_on_one_cpu() as server, release_on_one_cpu() as release:
        for map_ in maps or bench.maps:
            comparison.add(map_, race(contestants_for(server, release, map_),
                                      rounds or bench.rounds, known_for(map_)))
    return comparison


def batches(server, release, map_, fields):
    return {"auto": server.batch(map_, inline(map_) | fields),
            "release": release and release.batch(map_, inline(map_) | fields)}


def weighted_maps(bench, count):
    """Costs in patches on every map, and smooth ones on the most open, with `count` queries."""
    smooth = [map_.with_smooth_terrain() for map_ in bench.maps
              if map_.name.startswith(("open", "rooms", "corridors16"))]
    return [map_.sample(count) for map_ in [map_.with_terrain() for map_ in bench.maps] + smooth]


def four_way(bench):
    """unprepared, against the queue BFS"""
    table = compare(bench, lambda server, release, map_: batches(server, release, map_, MOVES) | {
        "queue BFS": peers.baseline("bfs", map_)})
    ratios = table.ratios("BFS ÷ auto", "auto", "queue BFS")
    table.print("Four-way, unprepared, `moves`")
    bench.targets.at_least("4-way, unprepared, against the queue BFS", mean(ratios), 8)
    bench.targets.at_least("the same, on the worst map", min(ratios), 1.5)


def eight_way(bench):
    """unprepared, against Warthog JPS2 and a heap Dijkstra"""
    def contestants(server, release, map_):
        return batches(server, release, map_, EIGHT_WAY | CORNERS) | {
            "Dijkstra (sampled)": peers.baseline("dijkstra8", map_.sample(SLOW_SAMPLE // 2)),
            "JPS2": peers.warthog("jps2", map_)}

    table = compare(bench, contestants, known_for=published)
    table.ratios("Dijkstra ÷ auto", "auto", "Dijkstra (sampled)")
    ratios = table.ratios("JPS2 ÷ auto", "auto", "JPS2")
    table.print("Eight-way, unprepared, `corners`")
    bench.targets.at_least("8-way, unprepared, against Warthog JPS2", mean(ratios), 4)


def weighted(bench):
    """terrain costs, against a heap Dijkstra"""
    def contestants(server, release, map_):
        return batches(server, release, map_, rules | CORNERS) | {
            "Dijkstra": peers.baseline(method, map_)}

    maps = weighted_maps(bench, SLOW_SAMPLE // 2)
    for title, rules, method in [("Four", FOUR_WAY, "dijkstra4"),
                                 ("Eight", EIGHT_WAY, "dijkstra8")]:
        table = compare(bench, contestants, maps)
        table.ratios("Dijkstra ÷ auto", "auto", "Dijkstra")
        table.print(f"{title}-way with terrain costs, unprepared, `corners`")


def libraries(bench):
    """four-way and unprepared, against the A* of libtcod and PathFinding.js"""
    table = compare(bench, lambda server, _, map_: {
        "auto": server.batch(map_, inline(map_) | MOVES),
        "libtcod (sampled)": peers.baseline("libtcod", map_.sample(SLOW_SAMPLE)),
        "PathFinding.js (sampled)": peers.npm("pathfinding", map_.sample(SLOW_SAMPLE // 4)),
    }, rounds=1)
    table.ratios("libtcod ÷ auto", "auto", "libtcod (sampled)")
    table.ratios("PathFinding.js ÷ auto", "auto", "PathFinding.js (sampled)")
    table.print("Four-way, unprepared, `moves`, beside libraries")


def compare_stored(bench, title, maps, rules, algorithm, peers_for=lambda map_: {},
                   known_for=lambda map_: None):
    """Each map has a new server, so that the peak of its memory is that map's. Unprepared search
    counts at its faster: inline under `auto`, or on the stored map with its algorithm named."""
    table = Comparison()
    preparation = []
    for map_ in maps:
        with mazed_on_one_cpu() as server:
            stored, seconds = server.prepare(map_, rules)
            preparation.append([map_.name, seconds, server.peak_megabytes()])
            times = race({
                "stored": server.batch(map_, stored | CORNERS),
                "unprepared": server.batch(map_, inline(map_) | rules | CORNERS),
                "named": server.batch(map_, stored | CORNERS | {"algorithm": algorithm}),
            } | peers_for(map_), bench.rounds, known_for(map_))
        times["unprepared"] = min(times["unprepared"], times.pop("named"))
        table.add(map_, times)
    print_table(f"Preparation, {title}", ["map", "seconds", "peak MB"], preparation)
    _, seconds, megabytes = zip(*preparation)
    gains = table.ratios("unprepared ÷ stored", "stored", "unprepared")
    bench.targets.at_most(f"{title}, the longest preparation", max(seconds), 10, " s")
    bench.targets.at_most(f"{title}, the most memory to prepare", max(megabytes), 256, " MB")
    bench.targets.at_least(f"{title}, stored, against unprepared on the worst map", min(gains), 1)
    return table


def stored_four_way(bench):
    """preparation, and queries against unprepared search and l1-path-finder"""
    table = compare_stored(bench, "4-way", bench.maps, FOUR_WAY, "bitboard",
                           lambda map_: {"l1-path-finder": peers.npm("l1-path-finder", map_)})
    ratios = table.ratios("l1 ÷ stored", "stored", "l1-path-finder")
    table.print("Four-way, stored, `corners`")
    bench.targets.at_least("4-way, stored, against l1-path-finder", mean(ratios), 10)


def stored_eight_way(bench):
    """preparation, and queries against unprepared search, JPS2, JPS2+ and SGCH-JPD"""
    table = compare_stored(bench, "8-way", bench.maps, EIGHT_WAY, "jps", lambda map_: {
        "JPS2": peers.warthog("jps2", map_),
        "JPS2+": peers.warthog("jps2+", map_),
        "SGCH-JPD": peers.sgch(map_),
    }, published)
    ran = [peer for peer in ("JPS2", "JPS2+", "SGCH-JPD")
           if any(peer in row for row in table.rows.values())]
    ratios = table.ratios("best peer ÷ stored", "stored", *ran)
    table.print("Eight-way, stored, `corners`")
    bench.targets.at_least(f"8-way, stored, against the best of {', '.join(ran) or 'the peers'}",
                           mean(ratios), 3)
    bench.targets.at_least("the same, on the worst map", min(ratios, default=None), 1)


def stored_weighted(bench):
    """preparation with terrain costs, and queries against unprepared search"""
    maps = [map_.with_terrain().sample(2 * SLOW_SAMPLE) for map_ in bench.maps]
    for ways, name, rules in [(4, "Four", FOUR_WAY), (8, "Eight", EIGHT_WAY)]:
        table = compare_stored(bench, f"{ways}-way with terrain costs", maps, rules, "astar")
        table.print(f"{name}-way with terrain costs, stored, `corners`")
