/* The arithmetic here is on integers, or is of the kinds that IEEE 754 rounds exactly, so that
 * every machine draws the same map. */
#include "generate/kinds.h"

#include "base/array.h"
#include "generate/rooms.h"
#include "solver/search/search.h"

const char *const KIND_NAMES[KIND_COUNT] = {"backtracker", "prim",       "wilson",    "braided",
                                            "thin_walls",  "two_floors", "rooms",     "caves",
                                            "landscape",   "scatter",    "warehouse", "empty"};

typedef struct {
    const MazedPuzzleDef *def;
    const MazedContext *context;
    MazedPuzzle *puzzle;
    MazedGrid *grid; /* the puzzle's */
    Rng rng;
    StopMeter meter;
    Rooms rooms;
    int32_t pitch; /* in cells, from one room, hill or bay of shelves to the next */
    int32_t bays;
} Generator;

static int32_t at_most(int32_t number, int32_t limit) {
    return number < limit ? number : limit;
}

/* Mazes of rooms. */

static MazedStatus new_rooms(Generator *generator, int32_t rows, int32_t cols) {
    rooms_free(&generator->rooms);
    return rooms_init(&generator->rooms, rows, cols, &generator->rng, &generator->meter);
}

static MazedStatus new_braided_rooms(Generator *generator, int32_t rows, int32_t cols) {
    MazedStatus status = new_rooms(generator, rows, cols);
    if (status == MAZED_OK) {
        status = rooms_join_by_backtracking(&generator->rooms);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return rooms_open_walls(&generator->rooms, 0.1);
}

static void end_in_corners(Generator *generator) {
    generator->puzzle->source = (MazedCell){0, 0};
    generator->puzzle->destination =
        (MazedCell){generator->grid->rows - 1, generator->grid->cols - 1};
}

static MazedStatus draw_rooms_with_fences(Generator *generator) {
    end_in_corners(generator);
    return rooms_draw_fences(&generator->rooms, generator->grid);
}

static MazedStatus draw_rooms_with_cells(Generator *generator, int32_t left) {
    const Rooms *rooms = &generator->rooms;
    generator->puzzle->destination = (MazedCell){2 * rooms->rows - 1, left + 2 * rooms->cols - 1};
    return rooms_draw_cells(rooms, generator->grid, left);
}

static MazedStatus draw_perfect(Generator *generator) {
    static RoomJoiner *const JOINERS[] = {rooms_join_by_backtracking, rooms_join_by_prim,
                                          rooms_join_by_wilson};
    const MazedPuzzleDef *def = generator->def;
    MazedStatus status = new_rooms(generator, def->rows, def->cols);
    if (status == MAZED_OK) {
        status = JOINERS[def->kind](&generator->rooms);
    }
    if (status == MAZED_OK) {
        status = rooms_open_dead_ends(&generator->rooms, def->loops);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return def->style == MAZED_STYLE_FENCES ? draw_rooms_with_fences(generator)
                                            : draw_rooms_with_cells(generator, 0);
}

/* A braided maze of the grid's height, in `width` columns from `left`. */
static MazedStatus draw_floor(Generator *generator, int32_t left, int32_t width) {
    MazedStatus status =
        new_braided_rooms(generator, (generator->grid->rows - 1) / 2, (width - 1) / 2);
    if (status != MAZED_OK) {
        return status;
    }
    return draw_rooms_with_cells(generator, left);
}

static MazedStatus draw_braided(Generator *generator) {
    return draw_floor(generator, 0, generator->grid->cols);
}

static MazedStatus draw_thin_walls(Generator *generator) {
    MazedStatus status = new_braided_rooms(generator, generator->grid->rows, generator->grid->cols);
    if (status != MAZED_OK) {
        return status;
    }
    return draw_rooms_with_fences(generator);
}

/* The stairs are in the two corners of a floor that hold no end. */
static MazedStatus draw_two_floors(Generator *generator) {
    int32_t width = (generator->grid->cols - 1) / 2 | 1;
    int32_t left = generator->grid->cols - width;
    MazedStatus status = draw_floor(generator, 0, width);
    if (status == MAZED_OK) {
        status = draw_floor(generator, left, width);
    }
    int32_t bottom = generator->puzzle->destination.row;
    MazedLink stairs[] = {{.from = {1, width - 2}, .to = {1, left + width - 2}},
                          {.from = {bottom, 1}, .to = {bottom, left + 1}}};
    if (status != MAZED_OK) {
        return status;
    }
    return mazed_grid_link(generator->grid, stairs, COUNT_OF(stairs));
}

/* Maps that are drawn cell by cell, within a wall. */

/* 0 for a wall. */
typedef double CellCost(Generator *generator, MazedCell cell);

static MazedStatus fill_inside(Generator *generator, CellCost *cost_of) {
    MazedGrid *grid = generator->grid;
    MazedStatus status = MAZED_OK;
    for (int32_t row = 1; row < grid->rows - 1; row++) {
        for (int32_t col = 1; col < grid->cols - 1 && status == MAZED_OK; col += 64) {
            double costs[64];
            int32_t count = at_most(grid->cols - 1 - col, 64);
            for (int32_t i = 0; i < count; i++) {
                costs[i] = cost_of(generator, (MazedCell){row, col + i});
            }
            status = grid_open_costs(grid, grid_node(grid, (MazedCell){row, col}), costs,
                                     (size_t)count, NULL);
            if (status == MAZED_OK) {
                status = stop_meter_add(&generator->meter, (uint64_t)count);
            }
        }
    }
    return status;
}

/* Opens any wall on a wandering way from the source to the destination. */
static MazedStatus clear_way(Generator *generator) {
    MazedCell end = generator->puzzle->destination;
    for (MazedCell cell = generator->puzzle->source;;) {
        MazedStatus status = grid_cell_is_open(generator->grid, cell)
                                 ? stop_meter_add(&generator->meter, 1)
                                 : mazed_grid_open(generator->grid, cell, 1);
        if (status != MAZED_OK || cell_equal(cell, end)) {
            return status;
        }
        uint32_t down = (uint32_t)(end.row - cell.row);
        uint32_t moves = down + (uint32_t)(end.col - cell.col);
        cell = cell_step(cell, rng_below(&generator->rng, moves) < down ? DOWN : RIGHT);
    }
}

static MazedStatus fill_pockets(Generator *generator) {
    MazedGrid *grid = generator->grid;
    Board board;
    board_init(&board, grid, mazed_default_rules());
    SearchPlan plan = {.method = MAZED_BFS, .origins = {&generator->puzzle->source, 1}};
    SearchTree reached;
    MazedStatus status = search_run(&board, &plan, generator->context, &reached);
    for (size_t word = 0; status == MAZED_OK && word < grid_word_count(grid); word++) {
        bool is_near = search_was_reset(&reached, (Node)word * BLOCK_NODES);
        grid->open[word] &= is_near ? search_settled_bits(&reached, word) : 0;
    }
    board_destroy(&board);
    return status;
}

static MazedStatus fill_and_connect(Generator *generator, CellCost *cost_of) {
    MazedStatus status = fill_inside(generator, cost_of);
    if (status == MAZED_OK) {
        status = clear_way(generator);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return fill_pockets(generator);
}

/* The last room of a row or a column takes up the cells that are left over. */
static double large_room_cost(Generator *generator, MazedCell cell) {
    const Rooms *rooms = &generator->rooms;
    int32_t pitch = generator->pitch;
    MazedCell room = {at_most(cell.row / pitch, rooms->rows - 1),
                      at_most(cell.col / pitch, rooms->cols - 1)};
    MazedCell within = {cell.row - room.row * pitch, cell.col - room.col * pitch};
    if (within.row > 0 && within.col > 0) {
        return 1;
    }
    bool is_in_doorway = abs(2 * (within.row + within.col) - pitch) <= 2;
    return is_in_doorway &&
           room_has_passage(rooms, room_at(rooms, room.row, room.col), within.row == 0 ? UP : LEFT);
}

static MazedStatus draw_large_rooms(Generator *generator) {
    const MazedGrid *grid = generator->grid;
    int32_t side = at_most(grid->rows, grid->cols);
    int32_t pitch = generator->pitch = side > 30 ? 10 : at_most(side - 1, 5);
    MazedStatus status =
        new_braided_rooms(generator, (grid->rows - 1) / pitch, (grid->cols - 1) / pitch);
    if (status != MAZED_OK) {
        return status;
    }
    return fill_inside(generator, large_room_cost);
}

static double lattice_height(const Generator *generator, int32_t row, int32_t col) {
    Rng point = {rng_mix(generator->def->seed) + ((uint64_t)row << 32 | (uint64_t)col)};
    return rng_fraction(&point);
}

static double blend(double from, double to, double part) {
    return from + (to - from) * part * part * (3 - 2 * part);
}

/* Value noise: a height from 0 to 1, random on a lattice and smooth between its points. */
static double height_at(const Generator *generator, MazedCell cell) {
    int32_t pitch = generator->pitch;
    int32_t row = cell.row / pitch;
    int32_t col = cell.col / pitch;
    double across = (double)(cell.col % pitch) / pitch;
    double lines[2];
    for (int i = 0; i < 2; i++) {
        lines[i] = blend(lattice_height(generator, row + i, col),
                         lattice_height(generator, row + i, col + 1), across);
    }
    return blend(lines[0], lines[1], (double)(cell.row % pitch) / pitch);
}

static MazedStatus draw_hills(Generator *generator, double breadth, CellCost *cost_of) {
    int32_t side = at_most(generator->grid->rows, generator->grid->cols);
    generator->pitch = (int32_t)ceil(breadth * sqrt(side));
    return fill_and_connect(generator, cost_of);
}

static double cave_cost(Generator *generator, MazedCell cell) {
    return height_at(generator, cell) <= 0.6;
}

static MazedStatus draw_caves(Generator *generator) {
    return draw_hills(generator, 0.6, cave_cost);
}

static double landscape_cost(Generator *generator, MazedCell cell) {
    double height = height_at(generator, cell);
    if (height < 0.38) {
        return height < 0.27 ? COST_OF_WATER : COST_OF_MUD;
    }
    return height < 0.72;
}

static MazedStatus draw_landscape(Generator *generator) {
    return draw_hills(generator, 1, landscape_cost);
}

static double scattered_cost(Generator *generator, MazedCell cell) {
    (void)cell;
    return rng_fraction(&generator->rng) > 0.28;
}

static MazedStatus draw_scatter(Generator *generator) {
    return fill_and_connect(generator, scattered_cost);
}

enum { FIRST_SHELF_ROW = 2, FIRST_SHELF_COL = 3 };

/* Each bay of shelves has a cross aisle on its right. */
static double warehouse_cost(Generator *generator, MazedCell cell) {
    int32_t along = cell.col - FIRST_SHELF_COL;
    bool is_in_bay = along >= 0 && along < generator->bays * generator->pitch &&
                     (along + 1) % generator->pitch != 0;
    return !is_in_bay || cell.row % 2 == 1 || cell.row >= generator->grid->rows - FIRST_SHELF_ROW;
}

/* The aisles between shelves run one way and the other by turns. */
static MazedStatus draw_warehouse(Generator *generator) {
    MazedGrid *grid = generator->grid;
    generator->bays = at_most((grid->cols + 11) / 12, 8);
    int32_t pitch = generator->pitch = (grid->cols - 5) / generator->bays;
    MazedStatus status = fill_inside(generator, warehouse_cost);
    for (int32_t row = FIRST_SHELF_ROW + 1; row < grid->rows - FIRST_SHELF_ROW; row += 2) {
        for (int32_t bay = 0; bay < generator->bays && pitch > 1 && status == MAZED_OK; bay++) {
            int32_t left = FIRST_SHELF_COL + bay * pitch;
            status = mazed_grid_one_way(grid, (MazedArea){{row, left}, {row, left + pitch - 2}},
                                        row % 4 == 1 ? MAZED_RIGHT : MAZED_LEFT);
        }
    }
    return status;
}

static MazedStatus draw_empty(Generator *generator) {
    end_in_corners(generator);
    MazedEdit all = {{generator->puzzle->source, generator->puzzle->destination}, 1};
    return mazed_grid_edit(generator->grid, &all, 1);
}

MazedStatus kind_draw(const MazedPuzzleDef *def, const MazedContext *context, MazedPuzzle *puzzle) {
    static MazedStatus (*const DRAW[KIND_COUNT])(Generator *) = {
        draw_perfect,    draw_perfect,    draw_perfect,     draw_braided,
        draw_thin_walls, draw_two_floors, draw_large_rooms, draw_caves,
        draw_landscape,  draw_scatter,    draw_warehouse,   draw_empty};
    MazedGrid *grid = puzzle->grid;
    Generator generator = {def,  context,     puzzle,
                           grid, {def->seed}, .meter = {.stop = context->stop}};
    puzzle->source = (MazedCell){1, 1};
    puzzle->destination = (MazedCell){grid->rows - 2, grid->cols - 2};
    MazedStatus status = DRAW[def->kind](&generator);
    rooms_free(&generator.rooms);
    return status;
}
