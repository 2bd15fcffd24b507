"""Walks the plans of a fleet on a plain grid, in which "." is open."""

import collections

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "W": (0, 0)}


def agents_of(ends):
    return [{"source": list(source), "destination": list(goal)} for source, goal in ends]


def next_cells(rows, cells, letters):
    """Where one move of each agent leads. They must stay on the floor, and not collide."""
    moved = [(row + STEPS[letter][0], col + STEPS[letter][1])
             for (row, col), letter in zip(cells, letters, strict=True)]
    moves = {(tuple(here), there) for here, there in zip(cells, moved) if tuple(here) != there}
    assert all(min(row, col) >= 0 and rows[row][col] == "." for _, (row, col) in moves), "a wall"
    assert len(set(moved)) == len(moved), collections.Counter(moved).most_common(1)
    assert not any((there, here) in moves for here, there in moves), "a swap"
    return moved


def check_plans(rows, agents, answer):
    assert answer["solved"], answer
    lengths = [plan["length"] for plan in answer["plans"]]
    assert lengths == [len(plan["moves"]) for plan in answer["plans"]]
    assert (sum(lengths), max(lengths)) == (answer["sum_of_costs"], answer["makespan"])
    cells = [tuple(agent["source"]) for agent in agents]
    for step in range(answer["makespan"]):
        cells = next_cells(rows, cells,
                           [plan["moves"][step:step + 1] or "W" for plan in answer["plans"]])
    assert cells == [tuple(agent["destination"]) for agent in agents]
