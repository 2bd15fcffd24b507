/* The SearchTree that every loop fills: resetting its blocks, and reading routes from it. */
#include "solver/search/search.h"

#include <endian.h>
#include <string.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "grid/bit_scan.h"
#include "solver/workspace.h"

static const ScratchKey BLOCKS = {"search blocks"};
static const ScratchKey MARKS = {"search marks"};
static const ScratchKey COSTS = {"search costs"};
static const ScratchKey ARRIVALS = {"search arrivals"};

static void reset_costs(double *costs, uint64_t open) {
    static const double PAIRS[4][2] = {
        {-INFINITY, -INFINITY}, {INFINITY, -INFINITY}, {-INFINITY, INFINITY}, {INFINITY, INFINITY}};
    UNROLL(32)
    for (size_t i = 0; i < BLOCK_NODES; i += 2) {
        memcpy(costs + i, PAIRS[open >> i & 3], sizeof *PAIRS);
    }
}

void search_reset_block(const SearchTree *search, Node block) {
    if (search->blocks[block] >= search->reset) {
        return;
    }
    search->blocks[block] = (uint16_t)search->reset;
    size_t first = (size_t)block * BLOCK_NODES;
    uint64_t open = search->board->grid->open[block];
    for (size_t i = 0, end = search->marks ? BLOCK_NODES : 0; i < end; i += 8) {
        uint64_t marks = bytes_of_bits(open >> i) * MARK_FRESH;
        memcpy(search->marks + first + i, &marks, sizeof marks);
    }
    if (!search->has_levels) {
        reset_costs(search->costs + first, open);
    }
}

void search_reset_around(const SearchTree *search, Node node) {
    const MazedGrid *grid = search->board->grid;
    Node start = node & -BLOCK_NODES;
    for (Node row = -1; row <= 1; row++) {
        Node first = start + row * grid->pitch - 1;
        Node last = first + BLOCK_NODES + 1;
        last = last < grid->node_count ? last : grid->node_count - 1;
        for (Node block = first > 0 ? first >> BLOCK_SHIFT : 0; block <= last >> BLOCK_SHIFT;
             block++) {
            search_reset_block(search, block);
        }
    }
    search->blocks[node >> BLOCK_SHIFT] = (uint16_t)(search->reset + 1);
}

bool search_begin(const Board *board, MazedWorkspace *workspace, SearchTree *trees, size_t count) {
    size_t words = grid_word_count(board->grid);
    size_t nodes = words * BLOCK_NODES;
    bool is_plain = board_is(board, BOARD_PLAIN);
    uint32_t stamp = 0;
    uint16_t *blocks =
        scratch_stamped(workspace, &BLOCKS, count * words, sizeof *blocks, UINT16_MAX / 2, &stamp);
    uint8_t *marks = scratch_get(workspace, &MARKS, count * nodes, sizeof *marks);
    double *costs = scratch_get(workspace, &COSTS, count * nodes, sizeof *costs);
    Arrival *arrivals =
        is_plain ? NULL : scratch_get(workspace, &ARRIVALS, count * nodes, sizeof *arrivals);
    if (!blocks || !marks || !costs || (!is_plain && !arrivals)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        trees[i] = (SearchTree){.board = board,
                                .marks = marks + i * nodes,
                                .costs = costs + i * nodes,
                                .blocks = blocks + i * words,
                                .reset = 2 * stamp,
                                .arrivals = arrivals ? arrivals + i * nodes : NULL};
    }
    return true;
}

size_t search_next_block(const SearchTree *search, size_t block) {
    enum { AT_ONCE = 32 };
    size_t count = grid_word_count(search->board->grid);
    for (; block + AT_ONCE <= count && search->blocks[block] < search->reset; block += AT_ONCE) {
        uint16_t newest = 0;
        for (size_t i = 0; i < AT_ONCE; i++) {
            newest = search->blocks[block + i] > newest ? search->blocks[block + i] : newest;
        }
        if (newest >= search->reset) {
            break;
        }
    }
    while (block < count && search->blocks[block] < search->reset) {
        block++;
    }
    return block;
}

uint64_t search_settled_bits(const SearchTree *search, size_t block) {
    uint64_t bits = 0;
    for (size_t i = 0; i < BLOCK_NODES && search->blocks[block] >= search->reset; i += 8) {
        uint64_t marks;
        memcpy(&marks, search->marks + block * BLOCK_NODES + i, sizeof marks);
        uint64_t ones = le64toh(marks) / MARK_SETTLED & 0x0101010101010101;
        bits |= ones * 0x0102040810204080 >> 56 << i;
    }
    return bits;
}

/* A plain route has no jumps, so its corners are listed from the end and then reversed. */
static MazedStatus trace_corners(const SearchTree *search, Node node, StopMeter *meter,
                                 MazedRoute *route) {
    MazedCell cell = grid_cell(search->board->grid, node);
    MazedStatus status = cell_list_push(&route->corners, cell);
    while (status == MAZED_OK && !search_is_origin(search, node)) {
        Arrival arrival = search_arrival(search, node);
        cell = cell_step(cell, direction_opposite((Direction)arrival.way));
        node = arrival.from;
        if (search_is_origin(search, node) || search_arrival(search, node).way != arrival.way) {
            status = cell_list_push(&route->corners, cell);
        }
        if (status == MAZED_OK) {
            status = stop_meter_add(meter, 1);
        }
    }
    cell_list_reverse(&route->corners);
    return status;
}

/* Turns the chain of arrivals round, and turns it back while it is followed. */
static MazedStatus trace_moves(const SearchTree *search, Node node, StopMeter *meter,
                               MazedRoute *route) {
    const MazedGrid *grid = search->board->grid;
    Arrival *arrivals = search->arrivals;
    Node next = 0;
    while (!search_is_origin(search, node)) {
        Node from = arrivals[node].from;
        arrivals[node].from = next;
        next = node;
        node = from;
    }
    MazedStatus status = route_start(route, grid, grid_cell(grid, node));
    while (next && status == MAZED_OK) {
        Node from = node;
        node = next;
        next = arrivals[node].from;
        arrivals[node].from = from;
        status = route_add_move(route, arrivals[node].way, grid_cell(grid, node));
        if (status == MAZED_OK) {
            status = stop_meter_add(meter, 1);
        }
    }
    return status;
}

MazedStatus search_trace(const SearchTree *search, MazedCell end, const MazedStop *stop,
                         MazedRoute *route) {
    const MazedGrid *grid = search->board->grid;
    Node node = grid_node(grid, end);
    route_clear(route);
    if (!search_has_settled(search, node)) {
        return MAZED_OK;
    }
    StopMeter meter = {.stop = stop};
    MazedStatus status = search->arrivals ? trace_moves(search, node, &meter, route)
                                          : trace_corners(search, node, &meter, route);
    if (status == MAZED_OK) {
        route_measure(route, grid, &search->board->rules);
    }
    return status;
}
