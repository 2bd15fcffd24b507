"""One /v1/solve for each query, with the maze inline: the whole request, and its `solve` stage."""

import peers
from measure import published
from report import mean
from searches import CORNERS, MOVES, SLOW_SAMPLE, compare, weighted_maps
from service import EIGHT_WAY, inline

SAMPLE = 50  # queries a map


def compare_singles(bench, maps, fields, peers_for=lambda map_: {}, known_for=lambda map_: None):
    def contestants(server, release, map_):
        request = inline(map_) | fields
        return {"auto": server.singles(map_, request),
                "release": release and release.singles(map_, request)} | peers_for(map_)

    return compare(bench, contestants, maps, known_for=known_for)


def single_four_way(bench):
    """a request for each query, against the queue BFS"""
    table = compare_singles(bench, [map_.sample(SAMPLE) for map_ in bench.maps], MOVES,
                            lambda map_: {"queue BFS": peers.baseline("bfs", map_)})
    ratios = table.ratios("solve: BFS ÷ auto", "auto solve", "queue BFS")
    table.print("Four-way, single requests, `moves`")
    bench.targets.at_least("4-way, one request's search, against the queue BFS", mean(ratios), 10)
    bench.targets.at_least("the same, on the worst map", min(ratios), 3)


def single_eight_way(bench):
    """a request for each query, against Warthog JPS2"""
    table = compare_singles(bench, [map_.sample(SAMPLE) for map_ in bench.maps],
                            EIGHT_WAY | CORNERS, lambda map_: {"JPS2": peers.warthog("jps2", map_)},
                            published)
    ratios = table.ratios("solve: JPS2 ÷ auto", "auto solve", "JPS2")
    table.print("Eight-way, single requests, `corners`")
    bench.targets.at_least("8-way, one request's search, against JPS2", mean(ratios), 2)


def single_weighted(bench):
    """a request for each query, eight-way with terrain costs, against a heap Dijkstra and JPSW"""
    table = compare_singles(bench, weighted_maps(bench, SLOW_SAMPLE // 2), EIGHT_WAY | CORNERS,
                            lambda map_: {"Dijkstra": peers.baseline("dijkstra8", map_),
                                          "JPSW": peers.jpsw(map_)})
    for peer in "Dijkstra", "JPSW":
        table.ratios(f"solve: {peer} ÷ auto", "auto solve", peer)
    table.print("Eight-way with terrain costs, single requests, `corners`")
