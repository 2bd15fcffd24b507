"""Walks the answer of /v1/fleet on a plain grid, in which "." is open."""

import collections

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "W": (0, 0)}


def agents_of(ends):
    return [{"source": list(source), "destination": list(goal)} for source, goal in ends]


def check_plans(rows, agents, answer):
    assert answer["solved"], answer
    lengths = [plan["length"] for plan in answer["plans"]]
    assert lengths == [len(plan["moves"]) for plan in answer["plans"]]
    assert (sum(lengths), max(lengths)) == (answer["sum_of_costs"], answer["makespan"])
    cells = [tuple(agent["source"]) for agent in agents]
    for step in range(answer["makespan"]):
        moved = []
        for (row, col), plan in zip(cells, answer["plans"], strict=True):
            down, right = STEPS[plan["moves"][step:step + 1] or "W"]
            row, col = row + down, col + right
            assert min(row, col) >= 0 and rows[row][col] == ".", (step, row, col)
            moved.append((row, col))
        assert len(set(moved)) == len(moved), (step, collections.Counter(moved).most_common(1))
        moves = {(here, there) for here, there in zip(cells, moved) if here != there}
        assert not any((there, here) in moves for here, there in moves), f"a swap at {step}"
        cells = moved
    assert cells == [tuple(agent["destination"]) for agent in agents]
