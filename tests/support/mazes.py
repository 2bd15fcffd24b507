"""Mazes with known answers."""

# The classic example: from (0, 0) to (7, 5) takes 12 moves.
EXAMPLE_MAZE = [
    [1, 1, 1, 1, 1, 0, 0, 1, 1, 1],
    [0, 1, 1, 1, 1, 1, 0, 1, 0, 1],
    [0, 0, 1, 0, 1, 1, 1, 0, 0, 1],
    [1, 0, 1, 1, 1, 0, 1, 1, 0, 1],
    [0, 0, 0, 1, 0, 0, 0, 1, 0, 1],
    [1, 0, 1, 1, 1, 0, 0, 1, 1, 0],
    [0, 0, 0, 0, 1, 0, 0, 1, 0, 1],
    [0, 1, 1, 1, 1, 1, 1, 1, 0, 0],
    [1, 1, 1, 1, 1, 0, 0, 1, 1, 1],
    [0, 0, 1, 0, 0, 1, 1, 0, 0, 1],
]
EXAMPLE_REQUEST = {"maze": EXAMPLE_MAZE, "source": [0, 0], "destination": [7, 5]}
EXAMPLE_LENGTH = 12


def corridor(length):
    return {"maze": ["." * (length + 1)]}
