/* The side with the shorter front empties its next bucket. The nodes of a bucket are taken in any
 * order, and again if they gain (Meyer and Sanders, "Delta-stepping", 2003). */
#include "solver/search/two_ended.h"

#include "base/double_bits.h"
#include "base/stop.h"
#include "solver/expansion/neighbours.h"
#include "solver/frontier.h"
#include "solver/search/search.h"

enum {
    FORWARD = 0,
    BACKWARD = 1,
    LABEL_WAY = 7, /* on a plain board, a label's lowest bits are the Direction that reached it */
    GROUP = 64 / ALL_DIRECTIONS, /* the gains of so many nodes fit one word */
};

typedef struct {
    Neighbours neighbours;
    SearchTree tree; /* its costs are the labels: costs in buckets, with the slopes added */
    Node end;
    int64_t waiting;
    Frontier frontier; /* an entry holds its node's label, and is stale if that has changed */
} SearchSide;

typedef struct {
    SearchSide sides[2];
    Guidance guidance;
    double best; /* the least sum of a node's two labels */
    Node meeting;
    StopMeter meter;
} TwoEnded;

/* It is never negative, so the buckets of a node's two labels add up to POTENTIAL_ZERO too much. */
SPECIALISED int64_t bucket_of(TwoEnded *search, int side, Node node, double label, bool has_table) {
    const Guidance *guidance = &search->guidance;
    if (!has_table) {
        return (int64_t)label + POTENTIAL_ZERO / 2;
    }
    if (__builtin_expect(guidance->potentials[node] == 0, false)) {
        guidance->find_potentials(guidance->finder, node);
    }
    int32_t halves = guidance->potentials[node];
    return ((int64_t)(2 * label) + (side == FORWARD ? halves : 2 * POTENTIAL_ZERO - halves)) >> 1;
}

/* The frontier has room. With a table, keys may fall a little, and may rise beyond the ring. */
SPECIALISED void queue_node(TwoEnded *search, int side, Node node, double label, bool has_table) {
    SearchSide *own = &search->sides[side];
    double *known = &own->tree.costs[node];
    *known = label < *known ? label : *known;
    int64_t bucket = bucket_of(search, side, node, label, has_table);
    if (has_table) {
        int64_t first = own->frontier.bucket;
        bucket = bucket > first ? bucket : first;
        bucket = bucket < first + FRONTIER_BUCKETS - 1 ? bucket : first + FRONTIER_BUCKETS - 1;
    }
    frontier_push_to(&own->frontier, bucket, label, node);
}

/* Which neighbours gain cannot be predicted, so those of a whole group are queued in one loop. */
SPECIALISED void expand_plain(TwoEnded *search, int side, const Node *nodes, size_t count,
                              NeighbourKind kind, bool has_table) {
    SearchSide *own = &search->sides[side];
    double offers[GROUP * ALL_DIRECTIONS];
    uint64_t gains = 0;
    for (size_t i = count; i-- > 0;) {
        gains = gains << ALL_DIRECTIONS |
                neighbours_offer(&own->neighbours, own->tree.costs, nodes[i], MOVE_ROUNDING, kind,
                                 offers + i * ALL_DIRECTIONS);
    }
    own->waiting += __builtin_popcountll(gains);
    for (; gains; gains &= gains - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(gains);
        unsigned way = bit % ALL_DIRECTIONS;
        Node node = nodes[bit / ALL_DIRECTIONS] + own->neighbours.offsets[way];
        if (kind.payment == PAY_NEIGHBOUR_NUMBER) {
            __builtin_prefetch(own->neighbours.grid->numbers + node + own->neighbours.offsets[way]);
        }
        /* It is rounded up, so that labels rise along a route however cheap its moves are. */
        queue_node(search, side, node,
                   double_of_bits((double_bits(offers[bit]) | LABEL_WAY) + 1 + way), has_table);
    }
}

static bool expand_any(TwoEnded *search, int side, const Node *nodes, size_t count) {
    SearchSide *own = &search->sides[side];
    SearchTree *tree = &own->tree;
    for (const Node *node = nodes; node < nodes + count; node++) {
        Expansion moves;
        for (const Move *move = expand(&moves, tree->board, *node, side == BACKWARD); move;
             move = next_move(&moves)) {
            search_reset_block(tree, move->node >> BLOCK_SHIFT);
            double label = tree->costs[*node] + move->cost * search->guidance.buckets_per_cost;
            if (label * MOVE_ROUNDING < tree->costs[move->node]) {
                if (!frontier_reserve(&own->frontier, 1)) {
                    return false;
                }
                tree->arrivals[move->node] = (Arrival){*node, move->way};
                own->waiting++;
                queue_node(search, side, move->node, label, search->guidance.potentials);
            }
        }
    }
    return true;
}

/* Lists the nodes of the entries that are not stale, and notes where they meet the other side. */
SPECIALISED size_t take_nodes(TwoEnded *search, int side, FrontierChunk chunk, Node *nodes) {
    SearchSide *own = &search->sides[side];
    const SearchTree tree = own->tree; /* copies, which the stores below cannot alias */
    const SearchTree other = search->sides[!side].tree;
    size_t count = 0;
    for (const FrontierEntry *entry = chunk.first; entry < chunk.end; entry++) {
        Node node = entry->node;
        nodes[count] = node;
        count += double_bits(entry->key) == double_bits(tree.costs[node]);
        if (!search_is_ready_around(&tree, node)) {
            search_reset_around(&own->tree, node);
        }
        if (search_was_reset(&other, node) && entry->key + other.costs[node] < search->best) {
            search->best = entry->key + other.costs[node];
            search->meeting = node;
        }
    }
    own->waiting -= chunk.end - chunk.first;
    search->guidance.work -= (int64_t)count;
    return count;
}

/* Nodes that are queued meanwhile wait for the next wave, which saves most of their gains. */
SPECIALISED MazedStatus empty_bucket(TwoEnded *search, int side, NeighbourKind kind,
                                     bool has_table) {
    SearchSide *own = &search->sides[side];
    Bucket *ready = frontier_ready(&own->frontier);
    MazedStatus status = MAZED_OK;
    for (Bucket wave = 0; (wave | *ready) && status == MAZED_OK && search->guidance.work >= 0;) {
        if (!wave) {
            wave = *ready;
            *ready = 0;
        }
        Node nodes[CHUNK_ENTRIES];
        size_t count = take_nodes(search, side, frontier_take_chunk(&own->frontier, &wave), nodes);
        if (own->tree.arrivals && !expand_any(search, side, nodes, count)) {
            return MAZED_NO_MEMORY;
        }
        for (size_t done = 0; done < count && !own->tree.arrivals; done += GROUP) {
            size_t some = count - done < GROUP ? count - done : GROUP;
            if (!frontier_reserve(&own->frontier, some * ALL_DIRECTIONS)) {
                return MAZED_NO_MEMORY;
            }
            expand_plain(search, side, nodes + done, some, kind, has_table);
        }
        status = stop_meter_add(&search->meter, count);
    }
    frontier_refill(&own->frontier);
    return status;
}

static inline bool may_improve(const TwoEnded *search) {
    const SearchSide *sides = search->sides;
    int64_t least = sides[FORWARD].frontier.bucket + sides[BACKWARD].frontier.bucket;
    return sides[FORWARD].waiting && sides[BACKWARD].waiting &&
           (double)(least - POTENTIAL_ZERO - 1) <= search->best * LABEL_DRIFT;
}

SPECIALISED MazedStatus explore_with(TwoEnded *search, NeighbourKind forward, bool has_table) {
    NeighbourKind backward = {forward.diagonal, PAY_OWN_COST, forward.top_bits};
    MazedStatus status = MAZED_OK;
    while (status == MAZED_OK && search->guidance.work >= 0 && may_improve(search)) {
        status = search->sides[BACKWARD].waiting < search->sides[FORWARD].waiting
                     ? empty_bucket(search, BACKWARD, backward, has_table)
                     : empty_bucket(search, FORWARD, forward, has_table);
    }
    return status;
}

SPECIALISED MazedStatus explore(TwoEnded *search, TopBits *bits_of) {
    const Board *board = search->sides->tree.board;
    NeighbourKind kind = {!board_is(board, BOARD_STRAIGHT_ONLY), payment_for(board->grid, false),
                          bits_of};
    if (search->guidance.potentials) {
        return explore_with(search, kind, true);
    }
    if (kind.diagonal &&
        kind.payment == PAY_NEIGHBOUR_CLASS) { /* the most common has its own loop */
        return explore_with(search, (NeighbourKind){true, PAY_NEIGHBOUR_CLASS, bits_of}, false);
    }
    return explore_with(search, kind, false);
}

CPU_AVX2 static MazedStatus explore_with_avx2(TwoEnded *search) {
    return explore(search, top_bits_with_avx2);
}

/* Adds the corners from the meeting to the end of one side of a plain board. */
static MazedStatus trace_corners(const TwoEnded *search, const SearchSide *side,
                                 MazedRoute *route) {
    const double *labels = side->tree.costs;
    Node node = search->meeting;
    MazedCell cell = grid_cell(side->neighbours.grid, node);
    MazedStatus status = route_extend(route, cell);
    while (status == MAZED_OK && node != side->end) {
        Direction way = (Direction)(double_bits(labels[node]) & LABEL_WAY);
        do {
            node -= side->neighbours.offsets[way];
            cell = cell_step(cell, direction_opposite(way));
        } while (node != side->end && (double_bits(labels[node]) & LABEL_WAY) == way);
        status = route_extend(route, cell);
    }
    return status;
}

static MazedStatus trace_moves(const TwoEnded *search, MazedRoute *route) {
    const SearchSide *forward = &search->sides[FORWARD];
    const SearchSide *backward = &search->sides[BACKWARD];
    const MazedGrid *grid = forward->neighbours.grid;
    forward->tree.marks[forward->end] |= MARK_ORIGIN;
    forward->tree.marks[search->meeting] |= MARK_SETTLED;
    MazedStatus status =
        search_trace(&forward->tree, grid_cell(grid, search->meeting), search->meter.stop, route);
    for (Node node = search->meeting; node != backward->end && status == MAZED_OK;) {
        Arrival arrival = backward->tree.arrivals[node];
        node = arrival.from;
        status = route_add_move(route, arrival.way, grid_cell(grid, node));
    }
    return status;
}

static MazedStatus trace(const TwoEnded *search, MazedRoute *route) {
    if (search->sides->tree.arrivals) {
        return trace_moves(search, route);
    }
    MazedStatus status = trace_corners(search, &search->sides[FORWARD], route);
    cell_list_reverse(&route->corners);
    if (status != MAZED_OK) {
        return status;
    }
    return trace_corners(search, &search->sides[BACKWARD], route);
}

/* False when out of memory. */
static bool start_side(TwoEnded *search, int side, MazedCell end, MazedWorkspace *workspace) {
    SearchSide *own = &search->sides[side];
    const Board *board = own->tree.board;
    const Guidance *guidance = &search->guidance;
    neighbours_init(&own->neighbours, board, guidance->buckets_per_cost);
    for (Direction way = DOWN; way <= DOWN_LEFT; way++) {
        double rise = guidance->rise_per_row * DIRECTION_ROW[way] +
                      guidance->rise_per_col * DIRECTION_COL[way];
        own->neighbours.slopes[way / 4][way % 4] = side == FORWARD ? rise : -rise;
    }
    own->end = grid_node(board->grid, end);
    own->waiting = 1;
    own->tree.marks = own->tree.arrivals ? own->tree.marks : NULL;
    search_reset_block(&own->tree, own->end >> BLOCK_SHIFT);
    frontier_init_side(&own->frontier, workspace, side == BACKWARD,
                       bucket_of(search, side, own->end, 0, guidance->potentials));
    if (!frontier_reserve(&own->frontier, 1)) {
        return false;
    }
    queue_node(search, side, own->end, 0, guidance->potentials);
    return true;
}

MazedStatus two_ended_solve(const Board *board, const Leg *leg, Guidance *guidance,
                            const MazedContext *context, MazedRoute *route) {
    route_clear(route);
    SearchTree trees[2];
    if (!search_begin(board, context->workspace, trees, 2)) {
        return MAZED_NO_MEMORY;
    }
    TwoEnded search; /* its queues are large, and are cleared only once */
    search.sides[FORWARD].tree = trees[FORWARD];
    search.sides[BACKWARD].tree = trees[BACKWARD];
    search.guidance = *guidance;
    search.best = INFINITY;
    search.meter = (StopMeter){.stop = context->stop};
    if (!start_side(&search, FORWARD, leg->source, context->workspace) ||
        !start_side(&search, BACKWARD, leg->destination, context->workspace)) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = cpu_uses_avx2() ? explore_with_avx2(&search) : explore(&search, top_bits);
    guidance->work = search.guidance.work;
    if (status != MAZED_OK || guidance->work < 0 || search.best == INFINITY) {
        return status;
    }
    status = trace(&search, route);
    if (status == MAZED_OK) {
        route_measure(route, board->grid, &board->rules);
    }
    return status;
}
