/* The cells that every route passes, which are the dominators of the destinations. They all lie on
 * any one route, so it is enough to walk along that one, and from each of its cells to flood the
 * rest of the board, noting the furthest place at which the flood comes back to the route. A cell
 * is a chokepoint if nothing before it has led past it. No cell is flooded twice.
 *
 * A diagonal move that needs an open corner can be made as two straight moves instead, and closing
 * the corner may bar it. So under those rules only straight moves count. */
#include "base/cpu.h"
#include "solver/questions/questions.h"

static const ScratchKey SEEN = {"chokepoints seen"};
static const ScratchKey PLACED = {"chokepoints placed"};
static const ScratchKey PLACES = {"chokepoints places"};
static const ScratchKey FLOOD = {"chokepoints flood"};

#define AT_DESTINATION UINT32_MAX

typedef struct {
    const Board *board;
    uint64_t *seen;   /* a plane */
    uint64_t *placed; /* a plane of the path's cells and the destinations */
    uint32_t *places; /* by node, for those: where it last stands in the walk, from 1 */
    uint32_t furthest;
    NodeStack stack;
    StopMeter meter;
} Flood;

static bool needs_corners(const Board *board) {
    return board->rules.diagonal == MAZED_DIAGONAL_NO_CORNER_CUTTING ||
           board->rules.diagonal == MAZED_DIAGONAL_CORNER_CUTTING;
}

static bool is_diagonal(Way way) {
    return way >= DOWN_RIGHT && way < WAY_LINK;
}

bool may_be_corner(const Board *board, Node node) {
    Expansion ways_in;
    for (const Move *in = predecessors(&ways_in, board, node);
         in && in->way < WAY_LINK && needs_corners(board); in = next_move(&ways_in)) {
        Expansion moves;
        for (const Move *move = successors(&moves, board, in->node); move && move->way < WAY_LINK;
             move = next_move(&moves)) {
            if (is_diagonal(move->way)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_straight_move(const Board *board, Node from, Node to) {
    Expansion moves;
    const Move *move = expand_inline(&moves, board, from, false);
    while (move && !(move->way < STRAIGHT_DIRECTIONS && move->node == to)) {
        move = next_move(&moves);
    }
    return move != NULL;
}

/* Lists the cells by way of which two straight moves do what a diagonal one did, or the first. */
static MazedStatus list_corners(const Board *board, Node from, Node to, bool lists_both,
                                MazedCellList *cells) {
    MazedStatus status = MAZED_OK;
    Expansion moves;
    for (const Move *move = expand_inline(&moves, board, from, false);
         move && move->way < STRAIGHT_DIRECTIONS && status == MAZED_OK; move = next_move(&moves)) {
        if (has_straight_move(board, move->node, to)) {
            status = cell_list_push(cells, grid_cell(board->grid, move->node));
            if (!lists_both) {
                break;
            }
        }
    }
    return status;
}

/* With one corner for each diagonal move, the list is a walk by the moves that count. */
static MazedStatus list_cells(const Question *question, const MazedRoute *route,
                              bool lists_both_corners, MazedCellList *cells) {
    const Board *board = question->board;
    StopMeter meter = {.stop = question->context->stop};
    RouteWalk walk = route_walk(route);
    route_walk_next(&walk);
    cells->count = 0;
    MazedStatus status = MAZED_OK;
    for (MazedCell last = walk.cell; status == MAZED_OK && route_walk_next(&walk);
         last = walk.cell) {
        if (needs_corners(board) && is_diagonal(walk.way)) {
            status = list_corners(board, grid_node(board->grid, last),
                                  grid_node(board->grid, walk.cell), lists_both_corners, cells);
        }
        if (status == MAZED_OK) {
            status = cell_list_push(cells, walk.cell);
        }
        if (status == MAZED_OK) {
            status = stop_meter_add(&meter, 4);
        }
    }
    cells->count -= cells->count > 0;
    return status;
}

MazedStatus list_cells_needed(const Question *question, const MazedRoute *route,
                              MazedCellList *cells) {
    return list_cells(question, route, true, cells);
}

/* False when out of memory. */
static inline bool reach(Flood *flood, Node node) {
    if (plane_has(flood->seen, node)) {
        return true;
    }
    plane_add(flood->seen, node);
    if (!plane_has(flood->placed, node)) {
        return node_stack_push(&flood->stack, node);
    }
    flood->furthest = flood->places[node] > flood->furthest ? flood->places[node] : flood->furthest;
    return true;
}

static bool reach_successors(Flood *flood, Node node) {
    const Board *board = flood->board;
    bool ok = true;
    if (board_is(board, BOARD_PLAIN) && board->rules.diagonal != MAZED_DIAGONAL_ALWAYS) {
        UNROLL(4)
        for (Direction side = DOWN; side <= LEFT; side++) {
            ok = ok && reach(flood, node + direction_offset(board->grid, side));
        }
        return ok;
    }
    Expansion moves;
    for (const Move *move = expand_inline(&moves, board, node, false); move && ok;
         move = next_move(&moves)) {
        ok = (is_diagonal(move->way) && needs_corners(board)) || reach(flood, move->node);
    }
    return ok;
}

static MazedStatus flood_from(Flood *flood, Node node) {
    for (;; node = flood->stack.nodes[--flood->stack.count]) {
        MazedStatus status =
            reach_successors(flood, node) ? stop_meter_add(&flood->meter, 1) : MAZED_NO_MEMORY;
        if (status != MAZED_OK || flood->stack.count == 0 || flood->furthest == AT_DESTINATION) {
            return status;
        }
    }
}

/* Makes the walk a path, by going on from the last place of each cell, and marks the path. */
static void place_path(Flood *flood, const Question *question, MazedCellList *walk) {
    const MazedGrid *grid = flood->board->grid;
    Node node = grid_node(grid, question->source);
    flood->places[node] = 0;
    for (size_t i = 0; i < walk->count; i++) {
        flood->places[grid_node(grid, walk->cells[i])] = (uint32_t)i + 1;
    }
    for (size_t i = 0; i < question->destinations.count; i++) {
        Node destination = grid_node(grid, question->destinations.cells[i]);
        flood->places[destination] = AT_DESTINATION;
        plane_add(flood->placed, destination);
    }
    size_t count = walk->count;
    walk->count = 0;
    while (flood->places[node] < count) {
        MazedCell cell = walk->cells[flood->places[node]];
        node = grid_node(grid, cell);
        plane_add(flood->placed, node);
        walk->cells[walk->count++] = cell;
    }
}

static MazedStatus keep_chokepoints(Flood *flood, Node source, MazedCellList *path) {
    size_t count = path->count;
    path->count = 0;
    Node node = source;
    for (size_t i = 0; i < count; i++) {
        MazedStatus status = flood_from(flood, node);
        if (status != MAZED_OK || flood->furthest == AT_DESTINATION) {
            return status;
        }
        node = grid_node(flood->board->grid, path->cells[i]);
        if (flood->furthest == flood->places[node]) {
            path->cells[path->count++] = path->cells[i];
        }
    }
    return MAZED_OK;
}

MazedStatus find_chokepoints(const Question *question, const MazedRoute *route,
                             MazedCellList *chokepoints) {
    const MazedGrid *grid = question->board->grid;
    Flood flood = {.board = question->board,
                   .seen = empty_plane(question, &SEEN),
                   .placed = empty_plane(question, &PLACED),
                   .places = node_array(question, &PLACES, sizeof *flood.places),
                   .stack = {.workspace = question->context->workspace, .key = &FLOOD},
                   .meter = {.stop = question->context->stop}};
    MazedStatus status = flood.seen && flood.placed && flood.places
                             ? list_cells(question, route, false, chokepoints)
                             : MAZED_NO_MEMORY;
    if (status != MAZED_OK) {
        return status;
    }
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        flood.seen[word] = ~grid->open[word];
    }
    Node source = grid_node(grid, question->source);
    plane_add(flood.seen, source);
    place_path(&flood, question, chokepoints);
    return keep_chokepoints(&flood, source, chokepoints);
}
