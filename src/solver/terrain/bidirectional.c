/* A search of terrain from both ends at once (Pohl, "Bi-directional search", 1971).
 *
 * The side with the shorter front goes on, until the two touch. From then on they keep in step, and
 * a node belongs to the side that would take it first, so one array of labels serves both. A
 * cheapest route changes sides once, so it is known when the two radii add up to its cost.
 *
 * A* adds a potential that falls at one rate along the line from the source to the destination.
 * It is the same for both sides, and takes a constant off the cost of each direction, so there is
 * no estimate to compute. The rate is just under the cheapest terrain's, so every move still costs.
 *
 * Labels are measured in buckets. The nodes of one are taken in any order, and again if they gain
 * (Meyer and Sanders, "Delta-stepping", 2003). */
#include "solver/terrain/bidirectional.h"

#include "base/double_bits.h"
#include "base/stop.h"
#include "grid/tolerance.h"
#include "solver/search/search.h"
#include "solver/terrain/buckets.h"
#include "solver/terrain/neighbours.h"
#include "solver/workspace.h"

static const ScratchKey MEETINGS = {"meetings"};

typedef enum { FORWARD, BACKWARD } Side;

/* A label is a double whose lowest bits say more. Those of a wall and of a node that has not been
 * reached, 0 and INFINITY, have none set. */
enum {
    LABEL_NEIGHBOUR = 7, /* which neighbour it is of the node that it was reached from */
    LABEL_FORWARD = 8,   /* shifted by its Side */
    LABEL_WAITING = 32,
    LABEL_FLAGS = 63,
};

/* As a part of the cheapest cost. */
static const double POTENTIAL_RATE = 0.9;

/* A bucket, in moves on typical terrain. Dijkstra's is wide, since it is chosen for mazes, where a
 * front is short and few nodes gain. */
static const double ASTAR_WIDTH = 0.6;
static const double DIJKSTRA_WIDTH = 3;

/* Terrain within this factor of the cheapest is as good as that. */
static const double CHEAP_GROUND = 1.05;

enum {
    FIRST_BUCKET = 2,            /* so that no label is near that of a wall */
    GROUP = 64 / ALL_DIRECTIONS, /* the gains of so many nodes fit one word */
    SAMPLES = 64,
    WORK_PER_NODE = 4, /* past this it is no longer near linear, and declines */
};

/* A move from one side to the other. */
typedef struct {
    Node nodes[2]; /* by Side */
    double cost;
} Meeting;

typedef struct {
    /* By neighbour: a move adds its length times its terrain to a label, and its slope. */
    FourCosts lengths[2];
    FourCosts slopes[2][2]; /* by Side */
    EightInts offsets;
    uint8_t moves[256];
    const MazedGrid *grid;
    Search arrays; /* its costs are the labels */
    Node ends[2];
    double best;
    Meeting *meetings; /* those that were among the best when they were found */
    size_t meeting_count;
    MazedStatus status;
    int64_t work_left;
    int64_t radii[2]; /* the next bucket of each Side */
    int64_t queued[2];
    Chunks chunks;
    Node taken[CHUNK_ITEMS];
    Bucket rings[2][RING_BUCKETS];
} Bidirectional;

static void add_meeting(Bidirectional *search, Meeting meeting) {
    Meeting *meetings = scratch_grow(search->chunks.workspace, &MEETINGS, search->meeting_count + 1,
                                     sizeof meeting, &(size_t){0});
    if (meetings) {
        search->meetings = meetings;
        meetings[search->meeting_count++] = meeting;
    } else {
        search->status = MAZED_NO_MEMORY;
    }
}

/* Notes the routes through neighbours of the other side, and returns those that change sides. */
__attribute__((noinline)) static unsigned meet(Bidirectional *search, Node node, Side side,
                                               unsigned others, const double *offers) {
    double lead = (double)(search->radii[side] - search->radii[!side]);
    unsigned taken = 0;
    for (; others; others &= others - 1) {
        int neighbour = __builtin_ctz(others);
        Node other = node + search->offsets[neighbour];
        double *label = &search->arrays.costs[other];
        double cost = offers[neighbour] + *label;
        if (cost <= search->best * LABEL_DRIFT) {
            search->best = fmin(cost, search->best);
            add_meeting(search, (Meeting){{side ? other : node, side ? node : other},
                                          offers[neighbour] - search->arrays.costs[node]});
        }
        if (offers[neighbour] * MOVE_ROUNDING < *label + lead) {
            *label = INFINITY;
            taken |= 1U << neighbour;
        }
    }
    return taken;
}

/* What the nodes of a group offer their neighbours. */
typedef struct {
    double labels[GROUP][ALL_DIRECTIONS];
    Node nodes[GROUP][ALL_DIRECTIONS];
} Offers;

/* Returns a bit for each neighbour that gains. A move costs the terrain that it enters, which for
 * the backward side is the node's own. */
SPECIALISED unsigned make_offers(Bidirectional *search, Node node, Side side, TopBits *bits_of,
                                 double *offers) {
    static const FourWords NEIGHBOURS[2] = {{0, 1, 2, 3}, {4, 5, 6, 7}};
    const MazedGrid *grid = search->grid;
    double here = search->arrays.costs[node];
    FourCosts labels[2];
    FourCosts terrain[2] = {{0}};
    neighbours_load(labels, search->arrays.costs + node, grid->pitch);
    if (side == FORWARD) {
        neighbours_load_terrain(terrain, grid, node);
    }
    FourWords gains[2], walls[2], others[2];
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
        FourCosts offer = (side == FORWARD ? terrain[half] * search->lengths[half]
                                           : grid_node_cost(grid, node) * search->lengths[half]) +
                          (here + search->slopes[side][half]);
        gains[half] = (FourWords)(offer * MOVE_ROUNDING < labels[half]);
        walls[half] = (FourWords)(labels[half] == 0);
        others[half] = (FourWords)labels[half] << __builtin_clzll(LABEL_FORWARD << !side);
        FourWords label = ((FourWords)offer & ~(uint64_t)LABEL_FLAGS) |
                          (NEIGHBOURS[half] | LABEL_WAITING | (uint64_t)LABEL_FORWARD << side);
        memcpy(offers + 4 * half, &label, sizeof label);
    }
    unsigned moves = search->moves[bits_of(walls)];
    unsigned gaining = bits_of(gains) & moves;
    if (__builtin_expect(bits_of(others) != 0, false)) {
        gaining = (gaining & ~bits_of(others)) |
                  meet(search, node, side, bits_of(others) & moves, offers);
    }
    return gaining;
}

/* Which neighbours gain cannot be predicted, so those of a group are queued in one loop. */
SPECIALISED void expand_group(Bidirectional *search, const Node *nodes, size_t count, Side side,
                              TopBits *bits_of) {
    Offers offers;
    uint64_t gains = 0;
    for (size_t i = count; i-- > 0;) {
        EightInts neighbours = search->offsets + nodes[i];
        memcpy(offers.nodes[i], &neighbours, sizeof neighbours);
        gains = gains << ALL_DIRECTIONS |
                make_offers(search, nodes[i], side, bits_of, offers.labels[i]);
    }
    search->queued[side] += __builtin_popcountll(gains);
    double *labels = search->arrays.costs;
    const double *terrain = search->grid->numbers; /* classes are small enough to stay in cache */
    ptrdiff_t pitch = search->grid->pitch;
    for (; gains; gains &= gains - 1) {
        size_t bit = (size_t)__builtin_ctzll(gains);
        Node node = ((const Node *)&offers.nodes)[bit];
        double label = ((const double *)&offers.labels)[bit];
        labels[node] = label < labels[node] ? label : labels[node];
        if (terrain && side == FORWARD) {
            __builtin_prefetch(terrain + node - pitch);
            __builtin_prefetch(terrain + node + pitch);
        } else if (terrain) {
            __builtin_prefetch(terrain + node);
        }
        bucket_push(&search->chunks, &search->rings[side][(int64_t)label & (RING_BUCKETS - 1)],
                    node);
    }
}

/* Copies the nodes that still wait on this side, and returns how many. */
SPECIALISED size_t take_waiting(Bidirectional *search, Nodes queued, Side side, Node *nodes) {
    const Search arrays = search->arrays;
    size_t count = 0;
    for (const Node *each = queued.first; each < queued.end; each++) {
        Node node = *each;
        uint64_t label = double_bits(arrays.costs[node]);
        uint64_t waits = label & label * (LABEL_WAITING / (LABEL_FORWARD << side)) & LABEL_WAITING;
        arrays.costs[node] = double_of_bits(label ^ waits);
        nodes[count] = node;
        count += waits / LABEL_WAITING;
        if (!search_is_ready_around(&arrays, node)) {
            search_reset_around(&search->arrays, node);
        }
    }
    search->queued[side] -= queued.end - queued.first;
    return count;
}

/* Nodes that are queued meanwhile wait for the next round, so that they come in waves. */
SPECIALISED MazedStatus empty_bucket(Bidirectional *search, Side side, TopBits *bits_of,
                                     StopMeter *meter) {
    Bucket *bucket = &search->rings[side][search->radii[side] & (RING_BUCKETS - 1)];
    Node *nodes = search->taken;
    MazedStatus status = MAZED_OK;
    for (Bucket round = 0; (round | *bucket) && status == MAZED_OK && search->work_left > 0;) {
        if (!round) {
            round = *bucket;
            *bucket = 0;
        }
        size_t count = take_waiting(search, bucket_take(&search->chunks, &round), side, nodes);
        if (!chunks_reserve(&search->chunks, count * ALL_DIRECTIONS)) {
            return MAZED_NO_MEMORY;
        }
        for (size_t done = 0; done < count; done += GROUP) {
            expand_group(search, nodes + done, count - done < GROUP ? count - done : GROUP, side,
                         bits_of);
        }
        search->work_left -= (int64_t)count;
        status = stop_meter_add(meter, count);
    }
    return status;
}

/* If one side runs out before they meet, they never will. */
static inline bool may_improve(const Bidirectional *search) {
    return search->best < INFINITY ? (double)(search->radii[FORWARD] + search->radii[BACKWARD]) <=
                                         search->best * LABEL_DRIFT
                                   : search->queued[FORWARD] && search->queued[BACKWARD];
}

SPECIALISED MazedStatus explore(Bidirectional *search, const MazedStop *stop, TopBits *bits_of) {
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (; status == MAZED_OK && may_improve(search) && --search->work_left > 0; meter.work++) {
        Side side = search->queued[FORWARD] <= search->queued[BACKWARD] ? FORWARD : BACKWARD;
        for (int turn = 0; turn <= (search->best < INFINITY) && status == MAZED_OK; turn++) {
            status = (side ^ turn) == FORWARD ? empty_bucket(search, FORWARD, bits_of, &meter)
                                              : empty_bucket(search, BACKWARD, bits_of, &meter);
        }
        search->radii[side]++;
        search->radii[!side] += search->best < INFINITY;
    }
    return status;
}

CPU_AVX2 __attribute__((flatten)) static MazedStatus explore_with_avx2(Bidirectional *search,
                                                                       const MazedStop *stop) {
    return explore(search, stop, top_bits_with_avx2);
}

/* The cheapest of those whose nodes have not changed sides since. The last one found of a cheapest
 * route is such. */
static const Meeting *best_meeting(const Bidirectional *search) {
    const Meeting *best = search->meetings;
    double least = INFINITY;
    for (const Meeting *each = best; each < search->meetings + search->meeting_count; each++) {
        double forward = search->arrays.costs[each->nodes[FORWARD]];
        double backward = search->arrays.costs[each->nodes[BACKWARD]];
        if (double_bits(forward) & ~double_bits(backward) & LABEL_FORWARD &&
            forward + each->cost + backward < least) {
            least = forward + each->cost + backward;
            best = each;
        }
    }
    return best;
}

/* Adds the corners from a meeting to the end of one side. Labels fall along the way. */
static MazedStatus trace(const Bidirectional *search, const Meeting *meeting, Side side,
                         MazedRoute *route) {
    const double *labels = search->arrays.costs;
    Node node = meeting->nodes[side];
    MazedCell cell = grid_cell(search->grid, node);
    MazedStatus status = route_extend(route, cell);
    while (status == MAZED_OK && node != search->ends[side]) {
        uint64_t neighbour = double_bits(labels[node]) & LABEL_NEIGHBOUR;
        do {
            node -= search->offsets[neighbour];
            cell = cell_step(cell, direction_opposite(NEIGHBOUR_WAYS[neighbour]));
        } while (node != search->ends[side] &&
                 (double_bits(labels[node]) & LABEL_NEIGHBOUR) == neighbour);
        status = route_extend(route, cell);
    }
    return status;
}

/* The harmonic mean of the costs along the straight line, since a route seeks the cheap ones. */
static double typical_cost(const MazedGrid *grid, const Leg *leg) {
    MazedCell from = leg->source;
    int64_t rows = leg->destination.row - from.row;
    int64_t cols = leg->destination.col - from.col;
    double sum = 0;
    int count = 0;
    for (int i = 0; i <= SAMPLES; i++) {
        Node node = grid_node(grid, (MazedCell){from.row + (int32_t)(rows * i / SAMPLES),
                                                from.col + (int32_t)(cols * i / SAMPLES)});
        if (grid_is_open(grid, node)) {
            sum += 1 / grid_node_cost(grid, node);
            count++;
        }
    }
    return count / sum;
}

/* The potential's fall along one axis, as a part of its rate. A diagonal move must not make it fall
 * by more than it costs. Toward an end that lies straight ahead it is best kept straight. */
static double fall_along(int32_t moves, int32_t other_moves, bool wins_ties, double diagonal) {
    bool is_longer = abs(moves) + wins_ties > abs(other_moves);
    double part = is_longer ? 1 : (diagonal - 1) * fmin(1, 4.0 * abs(moves) / abs(other_moves));
    return copysign(part, moves);
}

/* `rate` is in buckets for a move. */
static void set_moves(Bidirectional *search, const Board *board, const Leg *leg, double width,
                      double rate) {
    double diagonal =
        board->rules.diagonal == MAZED_DIAGONAL_NEVER ? 2 : board->rules.diagonal_cost;
    int32_t rows = leg->destination.row - leg->source.row;
    int32_t cols = leg->destination.col - leg->source.col;
    double per_row = fall_along(rows, cols, false, diagonal);
    double per_col = fall_along(cols, rows, true, diagonal);
    for (int i = 0; i < ALL_DIRECTIONS; i++) {
        Direction way = NEIGHBOUR_WAYS[i];
        double fall = rate * (per_row * DIRECTION_ROW[way] + per_col * DIRECTION_COL[way]);
        search->offsets[i] = direction_offset(board->grid, way);
        search->lengths[i / 4][i % 4] = (direction_is_diagonal(way) ? diagonal : 1) / width;
        search->slopes[FORWARD][i / 4][i % 4] = -fall;
        search->slopes[BACKWARD][i / 4][i % 4] = fall;
    }
    neighbours_list_moves(search->moves, board->rules.diagonal);
}

static void queue_end(Bidirectional *search, Side side, MazedCell cell) {
    Node node = search->ends[side] = grid_node(search->grid, cell);
    search_reset_around(&search->arrays, node);
    search->arrays.costs[node] =
        double_of_bits(double_bits(FIRST_BUCKET) | LABEL_WAITING | (uint64_t)LABEL_FORWARD << side);
    bucket_push(&search->chunks, &search->rings[side][FIRST_BUCKET], node);
    search->radii[side] = FIRST_BUCKET;
    search->queued[side] = 1;
}

/* The width of a bucket, or 0 where a search from one end is the better: on the cheapest ground,
 * which A* crosses along a single path, and with costs too far apart for the ring or
 * for the precision of labels. */
static double bucket_width(MazedAlgorithm method, const Board *board, const Leg *leg) {
    const MazedGrid *grid = board->grid;
    if (method == MAZED_BFS || !board_is(board, BOARD_PLAIN) || grid_is_uniform(grid) ||
        cell_equal(leg->source, leg->destination) || !grid_cell_is_open(grid, leg->source) ||
        !grid_cell_is_open(grid, leg->destination)) {
        return 0;
    }
    double typical = typical_cost(grid, leg);
    if (method == MAZED_ASTAR && typical < CHEAP_GROUND * grid->min_cost) {
        return 0;
    }
    double width = typical * (method == MAZED_ASTAR ? ASTAR_WIDTH : DIJKSTRA_WIDTH);
    double least = 2 * (grid->max_cost + grid->min_cost) / (RING_BUCKETS - 2);
    return least <= 4 * width && width <= RING_BUCKETS * grid->min_cost ? fmax(width, least) : 0;
}

MazedStatus bidirectional_solve(MazedAlgorithm method, const Board *board, const Leg *leg,
                                const MazedContext *context, MazedRoute *route, bool *declined) {
    const MazedGrid *grid = board->grid;
    double width = bucket_width(method, board, leg);
    *declined = width == 0;
    if (*declined) {
        return MAZED_OK;
    }
    route_clear(route);
    Bidirectional search = {.grid = grid,
                            .best = INFINITY,
                            .work_left = WORK_PER_NODE * (int64_t)grid->node_count + RING_BUCKETS,
                            .chunks.workspace = context->workspace};
    if (!search_begin(board, context->workspace, &search.arrays) ||
        !chunks_reserve(&search.chunks, 2)) {
        return MAZED_NO_MEMORY;
    }
    search.arrays.marks = NULL;
    set_moves(&search, board, leg, width,
              method == MAZED_ASTAR ? POTENTIAL_RATE * grid->min_cost / width : 0);
    queue_end(&search, FORWARD, leg->source);
    queue_end(&search, BACKWARD, leg->destination);
    MazedStatus status = cpu_uses_avx2() ? explore_with_avx2(&search, context->stop)
                                         : explore(&search, context->stop, top_bits);
    status = status == MAZED_OK ? search.status : status;
    *declined = status == MAZED_OK && search.work_left <= 0;
    if (status != MAZED_OK || *declined || search.best == INFINITY) {
        return status;
    }
    const Meeting *meeting = best_meeting(&search);
    status = trace(&search, meeting, FORWARD, route);
    cell_list_reverse(&route->corners);
    status = status == MAZED_OK ? trace(&search, meeting, BACKWARD, route) : status;
    route_measure(route, grid, &board->rules);
    return status;
}
