"""Interleaved runs, whose answers must agree."""

import collections
import dataclasses
import statistics

TOLERANCE = 0.01  # published costs, and Warthog's, have six digits


@dataclasses.dataclass
class Run:
    """What a contestant returns. A contestant is a function of no arguments."""

    seconds: float
    questions: list = ()
    costs: list = ()  # one for each question; -1 for no path
    parts: dict = dataclasses.field(default_factory=dict)  # of the seconds, by name


def check(name, run, known):
    """Holds a run against the costs known so far, and adds its own."""
    for question, cost in zip(run.questions, run.costs, strict=True):
        expected, witness = known.setdefault(question, (cost, name))
        if abs(cost - expected) > max(TOLERANCE, 1e-5 * expected):
            raise SystemExit(f"{question}: {name} gives {cost}, but {witness} gives {expected}")


def published(map_):
    return {query: (query.published, "the .scen file")
            for query in map_.queries if query.published is not None}


def race(contestants, rounds, known=None):
    """The median seconds of each contestant, over rounds in which each runs once. A contestant
    that is None is left out. A part of its time is named "CONTESTANT PART"."""
    known = dict(known or {})
    times = collections.defaultdict(list)
    for _ in range(rounds):
        for name in filter(contestants.get, contestants):
            run = contestants[name]()
            check(name, run, known)
            times[name].append(run.seconds)
            for part, seconds in run.parts.items():
                times[f"{name} {part}"].append(seconds)
    return {name: statistics.median(seconds) for name, seconds in times.items()}
