#include "solver/search/turn_points.h"

#include "base/cpu.h"

/* The Direction that is 45 degrees to one side of each, and to the other. */
static const Direction HALF_TURNS[2][ALL_DIRECTIONS] = {
    {DOWN_RIGHT, UP_RIGHT, UP_LEFT, DOWN_LEFT, RIGHT, UP, LEFT, DOWN},
    {DOWN_LEFT, DOWN_RIGHT, UP_RIGHT, UP_LEFT, DOWN, RIGHT, UP, LEFT}};

typedef struct {
    RunLengths *runs;
    MazedCell start;
    int32_t cells; /* at which it may turn, the start among them */
    MazedCells goals;
    TurnPoint *end; /* of the list */
} Stretch;

/* The run from the cell before covers everything up to its own end. A run that ends level with it
 * matters only if a corner opens there. */
SPECIALISED void list_runs(Stretch *stretch, Direction heading, Direction way, int side,
                           bool has_diagonals) {
    const MazedGrid *grid = stretch->runs->grid;
    int32_t before = run_length(stretch->runs, cell_after(stretch->start, heading, -1), way);
    for (int32_t at = 0; at < stretch->cells; at++) {
        MazedCell cell = cell_after(stretch->start, heading, at);
        int32_t length = run_length(stretch->runs, cell, way);
        bool matters = length > before;
        if (has_diagonals && length == before) {
            Node end = grid_node(grid, cell_after(cell, way, length));
            Node beside = end + direction_offset(grid, direction_is_diagonal(way)
                                                           ? HALF_TURNS[side][way]
                                                           : HALF_TURNS[!side][heading]);
            matters = length > 0 && grid_is_open(grid, beside) &&
                      (direction_is_diagonal(way) ||
                       !grid_is_open(grid, beside - direction_offset(grid, way)));
        }
        *stretch->end = (TurnPoint){at, before + (!has_diagonals || before == 0), way};
        stretch->end += matters;
        before = length;
    }
}

/* With diagonals: the right angles round the end of a wall. */
SPECIALISED void list_corners(Stretch *stretch, Direction heading, Direction way) {
    const MazedGrid *grid = stretch->runs->grid;
    Node beside = grid_node(grid, cell_step(stretch->start, way));
    Node step = direction_offset(grid, heading);
    bool was_open = grid_is_open(grid, beside - step);
    for (int32_t at = 0; at < stretch->cells; at++, beside += step) {
        bool is_open = grid_is_open(grid, beside);
        *stretch->end = (TurnPoint){at, 1, way};
        stretch->end += is_open > was_open;
        was_open = is_open;
    }
}

/* A run passes over a goal, so each goal is looked for from where its run would start. */
SPECIALISED void list_goals(Stretch *stretch, Direction heading, Direction way,
                            bool goes_straight) {
    int sign =
        DIRECTION_ROW[heading] * DIRECTION_COL[way] - DIRECTION_COL[heading] * DIRECTION_ROW[way];
    for (size_t i = 0; i < stretch->goals.count; i++) {
        int32_t rows = stretch->goals.cells[i].row - stretch->start.row;
        int32_t cols = stretch->goals.cells[i].col - stretch->start.col;
        int32_t at = sign * (rows * DIRECTION_COL[way] - cols * DIRECTION_ROW[way]);
        int32_t after = sign * (cols * DIRECTION_ROW[heading] - rows * DIRECTION_COL[heading]);
        if ((uint32_t)at >= (uint32_t)stretch->cells) {
            continue;
        }
        if (after == 0 && at > 0 && goes_straight) {
            *stretch->end++ = (TurnPoint){0, at, heading};
        } else if (after > 0 && run_length(stretch->runs, cell_after(stretch->start, heading, at),
                                           way) >= after) {
            *stretch->end++ = (TurnPoint){at, after, way};
        }
    }
}

/* A stretch ends at a fixed place on its line, so that the routes along that line meet there. */
SPECIALISED void list_stretch(Stretch *stretch, Direction heading, bool has_diagonals) {
    int32_t along = DIRECTION_ROW[heading] ? DIRECTION_ROW[heading] * stretch->start.row
                                           : DIRECTION_COL[heading] * stretch->start.col;
    int32_t to_end = TURN_STRETCH - (along & (TURN_STRETCH - 1));
    int32_t length = run_length(stretch->runs, stretch->start, heading);
    stretch->cells = length < to_end ? length + 1 : to_end;
    *stretch->end = (TurnPoint){0, to_end, heading};
    stretch->end += length >= to_end;
    UNROLL(2)
    for (int side = 0; side < 2; side++) {
        Direction half_turn = HALF_TURNS[side][heading];
        Direction way = has_diagonals ? half_turn : HALF_TURNS[side][half_turn];
        list_runs(stretch, heading, way, side, has_diagonals);
        list_goals(stretch, heading, way, side == 0);
        if (has_diagonals && !direction_is_diagonal(heading)) {
            list_corners(stretch, heading, HALF_TURNS[side][half_turn]);
        }
    }
}

/* Here the code is compiled for each heading, so that its directions are constants. */
CPU_AVX2 static TurnPoint *list_with_avx2(Stretch stretch, Direction heading, bool has_diagonals) {
    UNROLL(8)
    for (int each = DOWN; each <= DOWN_LEFT; each++) {
        if (each == (int)heading && has_diagonals) {
            list_stretch(&stretch, (Direction)each, true);
        } else if (each == (int)heading && each <= LEFT) {
            list_stretch(&stretch, (Direction)each, false);
        }
    }
    return stretch.end;
}

size_t turn_points_list(RunLengths *runs, bool has_diagonals, MazedCell cell, Direction heading,
                        MazedCells goals, TurnPoint *points) {
    Stretch stretch = {.runs = runs, .start = cell, .goals = goals, .end = points};
    if (cpu_uses_avx2()) {
        return (size_t)(list_with_avx2(stretch, heading, has_diagonals) - points);
    }
    list_stretch(&stretch, heading, has_diagonals);
    return (size_t)(stretch.end - points);
}
