/* A* from both ends at once. One end adds half of a node's potential to its key and the other takes
 * as much off, which keeps the two consistent (Ikeda and others, "A Fast Algorithm for Finding
 * Better Routes by AI Search Techniques", 1994).
 *
 * Keys are only sorted into buckets, and rounding to ticks disturbs them a little, so a node is
 * queued again whenever it gains. The search ends when the two current buckets together leave no
 * room for a cheaper route, even with that rounding. */
#include <math.h>

#include "base/cpu.h"
#include "grid/tolerance.h"
#include "index/landmarks/potentials.h"
#include "index/route_move.h"
#include "solver/workspace.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

static const ScratchKey ENTRIES = {"landmark search entries"};

/* Keys are counted in levels, on the scale of a mark, so that adding one adds half a potential. */
enum { LEVELS_PER_TICK = 2 << FLAG_BITS, BUCKET_BITS = 4, LEVELS_PER_BUCKET = 1 << BUCKET_BITS };

/* What ticks and levels can be out by, for the two ends together. */
enum { LEVELS_OF_ROUNDING = LEVELS_PER_TICK + (2 << FLAG_BITS) };

enum { RING = 1024, FIRST_ENTRIES = 4096 };

/* Costs count for a little more than potentials. Keys then grow along even the best route, so the
 * search does not run far ahead of gains that it would have to follow up. */
static const double COST_WEIGHT = 1.0005;

/* The neighbours of a node are relaxed as a window of three rows, each padded to four slots. */
enum { WINDOW_COLS = 4, WINDOW_SLOTS = 16, BATCH = 64 / WINDOW_SLOTS };
enum { ABOVE_AND_BELOW = 0x202, LEFT_AND_RIGHT = 0x050, CORNERS = 0x505 };

/* One for each time that a node gains. They are never reused, and number 0 stands for none. */
typedef struct {
    CostKey key;
    Node node;
    uint32_t parent;
    uint32_t next; /* in its bucket */
    bool is_backward;
} Entry;

typedef struct {
    int64_t bucket; /* the current one, not wrapped */
    size_t waiting;
    uint32_t ring[RING];
} End;

typedef struct {
    const Board *board;
    MazedWorkspace *workspace;
    Potentials potentials;
    End ends[2]; /* the source's, and then the destination's */
    Entry *entries;
    size_t entry_count;
    size_t capacity;
    double levels_per_cost;
    double best;
    uint32_t meeting; /* the entry that gave the best cost */
    Node offsets[WINDOW_SLOTS];
    double lengths[WINDOW_SLOTS];
} LandmarkSearch;

static inline bool reserve(LandmarkSearch *search, size_t more) {
    if (search->entry_count + more <= search->capacity) {
        return true;
    }
    Entry *entries = scratch_grow(search->workspace, &ENTRIES, search->entry_count + FIRST_ENTRIES,
                                  sizeof *entries, &search->capacity);
    search->entries = entries ? entries : search->entries;
    return entries != NULL;
}

/* What one end changes for each offer, copied out so that it can stay in registers. */
typedef struct {
    CostKey *keys;
    int32_t *marks;
    uint32_t *ring;
    Entry *entries;
    size_t entry_count;
    int64_t bucket;
    double levels_per_cost;
} Offers;

SPECIALISED Offers begin_offers(LandmarkSearch *search, bool backward) {
    End *end = &search->ends[backward];
    return (Offers){search->potentials.keys[backward],
                    search->potentials.marks,
                    end->ring,
                    search->entries,
                    search->entry_count,
                    end->bucket,
                    search->levels_per_cost};
}

SPECIALISED void end_offers(LandmarkSearch *search, bool backward, const Offers *offers) {
    search->ends[backward].waiting += offers->entry_count - search->entry_count;
    search->entry_count = offers->entry_count;
}

static void meet(LandmarkSearch *search, uint32_t at) {
    Entry entry = search->entries[at];
    CostKey rest = search->potentials.keys[!entry.is_backward][entry.node];
    if (key_cost(entry.key) + key_cost(rest) < search->best) {
        search->best = key_cost(entry.key) + key_cost(rest);
        search->meeting = at;
    }
}

/* Queues the node if it gains, without a branch on that. A key beyond the ring waits at its end. */
SPECIALISED void offer(LandmarkSearch *search, Offers *offers, bool backward, Node node,
                       double cost, uint32_t parent) {
    if (__builtin_expect(offers->marks[node] == 0, 0)) {
        potentials_add_tile(&search->potentials, node, backward);
    }
    int32_t mark = offers->marks[node];
    offers->marks[node] = mark | (backward ? FLAG_BACKWARD : FLAG_FORWARD);
    int64_t level = (int64_t)(cost * offers->levels_per_cost) + (backward ? -mark : mark);
    int64_t bucket = level >> BUCKET_BITS;
    bucket = bucket > offers->bucket ? bucket : offers->bucket;
    bucket = bucket < offers->bucket + RING - 1 ? bucket : offers->bucket + RING - 1;
    uint32_t *list = &offers->ring[(uint64_t)bucket % RING];
    CostKey key = key_of(cost);
    CostKey known = offers->keys[node];
    uint32_t gains = key - MOVE_ROUNDING_ULPS > known;
    uint32_t first = *list;
    offers->entries[offers->entry_count] = (Entry){key, node, parent, first, backward};
    offers->keys[node] = known + ((key - known) & -(CostKey)gains);
    *list = first + (((uint32_t)offers->entry_count - first) & -gains);
    if (__builtin_expect(mark & (backward ? FLAG_FORWARD : FLAG_BACKWARD), 0) && gains) {
        meet(search, (uint32_t)offers->entry_count);
    }
    offers->entry_count += gains;
}

static bool offer_one(LandmarkSearch *search, bool backward, Node node, double cost,
                      uint32_t parent) {
    if (!reserve(search, 1)) {
        return false;
    }
    Offers offers = begin_offers(search, backward);
    offer(search, &offers, backward, node, cost, parent);
    end_offers(search, backward, &offers);
    return true;
}

/* The slots of the window that a move leads to, on a plain grid. */
SPECIALISED unsigned window_moves(const Board *board, Node node) {
    const MazedGrid *grid = board->grid;
    uint64_t open = (grid_bits(grid, node - grid->pitch - 1) & 7) |
                    (grid_bits(grid, node - 1) & 7) << WINDOW_COLS |
                    (grid_bits(grid, node + grid->pitch - 1) & 7) << 2 * WINDOW_COLS;
    uint64_t vertical = open & ABOVE_AND_BELOW;
    uint64_t level = open & LEFT_AND_RIGHT;
    uint64_t passes = diagonal_passes(board->rules.diagonal, vertical << 1 | vertical >> 1,
                                      level << WINDOW_COLS | level >> WINDOW_COLS);
    return (unsigned)(vertical | level | (open & passes & CORNERS));
}

/* Sets the cost of each move in `costs`, and returns the slots that it would gain. */
typedef unsigned Relax(const LandmarkSearch *search, bool backward, Entry entry, double *costs);

static inline unsigned relax(const LandmarkSearch *search, bool backward, Entry entry,
                             double *costs) {
    unsigned gains = 0;
    for (unsigned moves = window_moves(search->board, entry.node); moves; moves &= moves - 1) {
        int slot = __builtin_ctz(moves);
        Node other = entry.node + search->offsets[slot];
        double terrain = grid_node_cost(search->board->grid, backward ? entry.node : other);
        costs[slot] = key_cost(entry.key) + terrain * search->lengths[slot];
        gains |= (unsigned)(key_of(costs[slot]) - MOVE_ROUNDING_ULPS >
                            search->potentials.keys[backward][other])
                 << slot;
    }
    return gains;
}

#if CPU_CAN_BUILD_AVX2
CPU_AVX2 SPECIALISED unsigned relax_avx2(const LandmarkSearch *search, bool backward, Entry entry,
                                         double *costs) {
    const MazedGrid *grid = search->board->grid;
    __m256d so_far = _mm256_set1_pd(key_cost(entry.key));
    __m256d terrain = _mm256_set1_pd(grid_node_cost(grid, entry.node));
    unsigned gains = 0;
#pragma GCC unroll 3
    for (int slot = 0; slot < 3 * WINDOW_COLS; slot += WINDOW_COLS) {
        Node first = entry.node + search->offsets[slot];
        if (!backward && grid->classes) {
            const double *palette = grid->palette->costs;
            const uint8_t *classes = grid->classes + first;
            terrain =
                _mm256_setr_pd(palette[classes[0]], palette[classes[1]], palette[classes[2]], 0);
        } else if (!backward && grid->numbers) {
            terrain = _mm256_maskload_pd(grid->numbers + first, _mm256_setr_epi64x(-1, -1, -1, 0));
        }
        __m256d row =
            _mm256_add_pd(so_far, _mm256_mul_pd(terrain, _mm256_loadu_pd(search->lengths + slot)));
        _mm256_storeu_pd(costs + slot, row);
        __m256i keys = _mm256_sub_epi64(_mm256_set1_epi64x(INFINITY_BITS - MOVE_ROUNDING_ULPS),
                                        _mm256_castpd_si256(row));
        __m256i known =
            _mm256_loadu_si256((const void *)(search->potentials.keys[backward] + first));
        gains |= (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(keys, known)))
                 << slot;
    }
    return gains & window_moves(search->board, entry.node);
}
#endif

/* The next two expand some entries, and return false when out of memory. */

SPECIALISED bool expand_windows(LandmarkSearch *search, bool backward, const uint32_t *batch,
                                size_t count, Relax *relax_window) {
    double costs[BATCH * WINDOW_SLOTS];
    Node nodes[BATCH];
    uint64_t gains = 0;
    for (size_t i = 0; i < count; i++) {
        Entry entry = search->entries[batch[i]];
        nodes[i] = entry.node;
        gains |= (uint64_t)relax_window(search, backward, entry, costs + i * WINDOW_SLOTS)
                 << i * WINDOW_SLOTS;
    }
    if (!reserve(search, (size_t)BATCH * ALL_DIRECTIONS)) {
        return false;
    }
    Offers offers = begin_offers(search, backward);
    for (; gains; gains &= gains - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(gains);
        Node node = nodes[bit / WINDOW_SLOTS] + search->offsets[bit % WINDOW_SLOTS];
        offer(search, &offers, backward, node, costs[bit], batch[bit / WINDOW_SLOTS]);
    }
    end_offers(search, backward, &offers);
    return true;
}

static bool expand_any_moves(LandmarkSearch *search, bool backward, const uint32_t *batch,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        Entry entry = search->entries[batch[i]];
        Expansion moves;
        for (const Move *move = expand(&moves, search->board, entry.node, backward); move;
             move = next_move(&moves)) {
            if (!offer_one(search, backward, move->node, key_cost(entry.key) + move->cost,
                           batch[i])) {
                return false;
            }
        }
    }
    return true;
}

/* Expands what is in the current bucket now. What that adds to it waits for the next round. */
SPECIALISED bool run_round(LandmarkSearch *search, bool backward, Relax *relax_window) {
    End *end = &search->ends[backward];
    uint32_t *list = &end->ring[(uint64_t)end->bucket % RING];
    uint32_t next = *list;
    *list = 0;
    bool ok = true;
    while (next && ok) {
        uint32_t batch[BATCH] = {0};
        size_t count = 0;
        for (; next && count < BATCH; next = search->entries[next].next) {
            batch[count] = next;
            count += search->entries[next].key ==
                     search->potentials.keys[backward][search->entries[next].node];
            end->waiting--;
        }
        ok = board_is(search->board, BOARD_PLAIN)
                 ? expand_windows(search, backward, batch, count, relax_window)
                 : expand_any_moves(search, backward, batch, count);
    }
    while (end->waiting > 0 && !end->ring[(uint64_t)end->bucket % RING]) {
        end->bucket++;
    }
    return ok;
}

static inline bool is_over(const LandmarkSearch *search) {
    const End *ends = search->ends;
    return ends[0].waiting == 0 || ends[1].waiting == 0 ||
           (double)(ends[0].bucket + ends[1].bucket) * LEVELS_PER_BUCKET >=
               search->best * search->levels_per_cost + LEVELS_OF_ROUNDING;
}

/* It gives up once it has done as much as a search without landmarks might. */
SPECIALISED MazedStatus run_with(LandmarkSearch *search, const MazedStop *stop,
                                 Relax *relax_window) {
    size_t most_entries = FIRST_ENTRIES + (size_t)search->board->grid->node_count / 2;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    while (status == MAZED_OK && !is_over(search) && search->entry_count < most_entries) {
        size_t before = search->entry_count;
        bool ok = search->ends[1].waiting < search->ends[0].waiting
                      ? run_round(search, true, relax_window)
                      : run_round(search, false, relax_window);
        status = ok ? stop_meter_add(&meter, search->entry_count - before) : MAZED_NO_MEMORY;
    }
    return status;
}

#if CPU_CAN_BUILD_AVX2
CPU_AVX2 static MazedStatus run_avx2(LandmarkSearch *search, const MazedStop *stop) {
    return run_with(search, stop, relax_avx2);
}
#endif

static MazedStatus run(LandmarkSearch *search, const Leg *leg, const MazedStop *stop) {
    const MazedGrid *grid = search->board->grid;
    for (int slot = 0; slot < 3 * WINDOW_COLS; slot++) {
        search->offsets[slot] = (slot / WINDOW_COLS - 1) * grid->pitch + slot % WINDOW_COLS - 1;
        search->lengths[slot] = CORNERS >> slot & 1 ? search->board->rules.diagonal_cost : 1;
    }
    for (int backward = 0; backward < 2; backward++) {
        Node node = grid_node(grid, backward ? leg->destination : leg->source);
        if (search->potentials.marks[node] == 0) {
            potentials_add_tile(&search->potentials, node, backward);
        }
        int32_t mark = search->potentials.marks[node];
        search->ends[backward].bucket = (backward ? -mark : mark) >> BUCKET_BITS;
        if (!offer_one(search, backward, node, 0, 0)) {
            return MAZED_NO_MEMORY;
        }
    }
#if CPU_CAN_BUILD_AVX2
    if (cpu_uses_avx2()) {
        return run_avx2(search, stop);
    }
#endif
    return run_with(search, stop, relax);
}

/* The entry that the meeting node had on one side. A later one might lead round a loop whose cost
 * is lost in rounding. */
static uint32_t last_entry(const LandmarkSearch *search, bool backward) {
    uint32_t at = search->meeting;
    while (search->entries[at].node != search->entries[search->meeting].node ||
           search->entries[at].is_backward != backward) {
        at--;
    }
    return at;
}

/* Turns the parents of the source's half around, so that they lead on to the destination. */
static MazedStatus trace(LandmarkSearch *search, MazedCell source, MazedRoute *route) {
    Entry *entries = search->entries;
    uint32_t onward = entries[last_entry(search, true)].parent;
    for (uint32_t at = last_entry(search, false); entries[at].parent;) {
        uint32_t parent = entries[at].parent;
        entries[at].parent = onward;
        onward = at;
        at = parent;
    }
    const Board *board = search->board;
    MazedStatus status = route_start(route, board->grid, source);
    for (; onward && status == MAZED_OK; onward = entries[onward].parent) {
        status = route_move_to(route, board, grid_cell(board->grid, entries[onward].node));
    }
    if (status == MAZED_OK) {
        route_measure(route, board->grid, &board->rules);
    }
    return status;
}

/* Where landmarks see no more than open ground, A* runs straight down one of many equal routes. */
static bool landmarks_see_detour(const Landmarks *landmarks, const Board *board, const Leg *leg) {
    return landmarks_bound(landmarks, leg->source, leg->destination) >
           board_lower_bound(board, (Box){leg->source, leg->source},
                             (Box){leg->destination, leg->destination});
}

static bool levels_fit(const Landmarks *landmarks, const Board *board) {
    return board->dearest_move * board->grid->node_count / landmarks->tick < 0x1p56;
}

MazedStatus landmarks_solve(const Landmarks *landmarks, const Board *board, const Leg *leg,
                            const MazedContext *context, MazedRoute *route, size_t *queued) {
    *queued = 0;
    if (!landmarks_see_detour(landmarks, board, leg) || !levels_fit(landmarks, board)) {
        return astar_solve(board, leg, context, route);
    }
    LandmarkSearch search = {.board = board,
                             .workspace = context->workspace,
                             .entry_count = 1,
                             .levels_per_cost = COST_WEIGHT * LEVELS_PER_TICK / landmarks->tick,
                             .best = INFINITY};
    if (!potentials_init(&search.potentials, landmarks, leg, context->workspace)) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = run(&search, leg, context->stop);
    potentials_clear(&search.potentials);
    *queued = search.entry_count;
    route_clear(route);
    if (status == MAZED_OK && !is_over(&search)) {
        return astar_solve(board, leg, context, route);
    }
    return status == MAZED_OK && search.best < INFINITY ? trace(&search, leg->source, route)
                                                        : status;
}
