/* A breadth-first search through time: layer t is every cell on which the agent can be at step t.
 * It costs a few nanoseconds for each tile of a layer, however crowded, which is what one of the
 * 64 cells would cost in A* or safe-interval planning. A tile is dropped once it is too late to
 * get home from there, and that limit starts tight and is loosened. */
#include "fleet/space_time.h"

#include "base/memory.h"

enum { FIRST_SLACK = 8, SLACK_GROWTH = 4 };

bool space_time_init(SpaceTime *search, const Reservations *table) {
    const Instance *instance = table->instance;
    size_t tiles = instance->graph.tile_count;
    *search =
        (SpaceTime){.table = table,
                    .front = {.cells = memory_zeroed(tiles, sizeof(uint64_t)),
                              .tiles = memory_alloc(tiles + 1, sizeof(uint32_t))},
                    .reached = memory_alloc(tiles, sizeof(TileCells)),
                    .capacity = tiles,
                    .layer_starts = memory_alloc((size_t)table->horizon + 2, sizeof(size_t)),
                    .goals = memory_zeroed(tiles, sizeof(uint64_t)),
                    .options = memory_alloc(instance->graph.most_neighbours + 1, sizeof(Vertex))};
    for (size_t agent = 0; search->goals && agent < instance->count; agent++) {
        search->goals[vertex_tile(instance->goals[agent])] |= vertex_bit(instance->goals[agent]);
    }
    return search->front.cells && search->front.tiles && search->reached && search->layer_starts &&
           search->goals && search->options;
}

void space_time_free(SpaceTime *search) {
    memory_free(search->front.cells);
    memory_free(search->front.tiles);
    memory_free(search->reached);
    memory_free(search->layer_starts);
    memory_free(search->goals);
    memory_free(search->options);
}

/* Gathers all that can be reached at `step` from the layer before, without a swap. */
static inline void spread(const SpaceTime *search, int32_t step, Wavefront *front) {
    const Reservations table = *search->table;
    const Edges edges = table.instance->graph.forward;
    const Period *periods = reservations_period(&table, 0, step);
    const TileCells *end = search->reached + search->layer_starts[step];
    for (const TileCells *at = search->reached + search->layer_starts[step - 1]; at < end; at++) {
        const FleetTile *tile = &edges.tiles[at->tile];
        const uint64_t *barred = reservations_slot(&table, &periods[at->tile], step)->entered_from;
        uint64_t cells = at->cells;
        const uint64_t moving[] = {
            cells & tile->exits[0] & ~barred[0], cells & tile->exits[1] & ~barred[1],
            cells & tile->exits[2] & ~barred[2], cells & tile->exits[3] & ~barred[3]};
        wavefront_spread(front, edges.tiles, at->tile, cells, moving);
        for (uint32_t j = tile->first_jump; cells & tile->jump_sources && j < tile->end_jump; j++) {
            const Jump *jump = &edges.jumps[j];
            if (cells & vertex_bit(jump->from) &&
                !reservations_swap(search->table, jump->from, jump->to, step)) {
                wavefront_add(front, vertex_tile(jump->to), vertex_bit(jump->to));
            }
        }
    }
}

/* Makes the layer of what was gathered. Returns whether a tile was dropped as too far. */
static inline bool settle(SpaceTime *search, Agent agent, int32_t step, int32_t steps_left,
                          Wavefront *front) {
    const Reservations table = *search->table;
    const Distances *distances = &table.instance->distances;
    const uint16_t *nearest = distances->nearest + (size_t)agent * distances->tile_count;
    const Period *periods = reservations_period(&table, 0, step);
    TileCells *end = search->reached + search->layer_starts[step];
    bool dropped = false;
    for (size_t i = 0; i < front->count; i++) {
        TileCells reached = wavefront_take(front, i);
        const Period *period = &periods[reached.tile];
        bool is_too_far = nearest[reached.tile] > steps_left;
        reached.cells &= ~(period->parked | reservations_slot(&table, period, step)->taken);
        *end = reached;
        end += (reached.cells != 0) & !is_too_far;
        dropped |= is_too_far;
    }
    front->count = 0;
    search->layer_starts[step + 1] = (size_t)(end - search->reached);
    return dropped;
}

static bool make_room_for_layer(SpaceTime *search, int32_t step) {
    size_t needed = search->layer_starts[step] + search->table->instance->graph.tile_count;
    if (needed > search->capacity) {
        TileCells *reached = memory_resize(search->reached, 2 * needed, sizeof *reached);
        if (!reached) {
            return false;
        }
        search->reached = reached;
        search->capacity = 2 * needed;
    }
    return true;
}

typedef struct {
    Agent agent;
    int32_t earliest; /* from then on its goal is free */
    int32_t latest;
    int32_t arrival; /* -1 if there is none by `latest` */
    bool was_cut;    /* so a later `latest` may help */
} Attempt;

static MazedStatus search_layers(SpaceTime *search, Attempt *attempt, TimeLimit *limit) {
    const Instance *instance = search->table->instance;
    Vertex source = instance->sources[attempt->agent];
    Vertex goal = instance->goals[attempt->agent];
    Wavefront front = search->front;
    search->reached[0] = (TileCells){vertex_bit(source), vertex_tile(source)};
    search->layer_starts[0] = 0;
    search->layer_starts[1] = 1;
    attempt->arrival = attempt->earliest == 0 ? 0 : -1;
    attempt->was_cut = false;
    MazedStatus status = MAZED_OK;
    for (int32_t step = 1; attempt->arrival < 0 && status == MAZED_OK; step++) {
        size_t size = search->layer_starts[step] - search->layer_starts[step - 1];
        if (size == 0 || step > attempt->latest) {
            search->was_trapped = size == 0 && step < attempt->earliest;
            attempt->was_cut |= size > 0;
            break;
        }
        if (!make_room_for_layer(search, step)) {
            return MAZED_NO_MEMORY;
        }
        spread(search, step, &front);
        if (step >= attempt->earliest && front.cells[vertex_tile(goal)] & vertex_bit(goal)) {
            attempt->arrival = step;
        }
        attempt->was_cut |= settle(search, attempt->agent, step, attempt->latest - step, &front);
        search->work += size + 1;
        status = time_limit_add(limit, size + 1);
    }
    return status;
}

/* Where the agent was before it came to `vertex` at `step`. Unless it roams, it does not wander,
 * and keeps off the goals of others, where it would hold them up. `first` breaks ties. */
static Vertex step_back(SpaceTime *search, Agent agent, Vertex vertex, int32_t step,
                        bool waits_late, uint32_t first) {
    const Instance *instance = search->table->instance;
    const TileCells *layer = search->reached + search->layer_starts[step - 1];
    const TileCells *end = search->reached + search->layer_starts[step];
    uint64_t *cells = search->front.cells;
    for (const TileCells *at = layer; at < end; at++) {
        cells[at->tile] = at->cells;
    }
    size_t count = edges_options(&instance->graph.backward, vertex, search->options);
    Vertex best = NO_VERTEX;
    uint32_t best_key = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        Vertex before = search->options[i];
        if (!(cells[vertex_tile(before)] & vertex_bit(before))) {
            continue;
        }
        uint32_t manner = before == vertex                                  ? (waits_late ? 0 : 2)
                          : agent_rise(instance, agent, before, vertex) < 0 ? 1
                                                                            : 3;
        bool is_goal = search->goals[vertex_tile(before)] & vertex_bit(before);
        uint32_t rank = search->roams_until ? before == vertex : (uint32_t)is_goal << 2 | manner;
        uint32_t key = rank << 3 | ((i ^ first) & 7);
        if (key < best_key && !reservations_swap(search->table, before, vertex, step)) {
            best = before;
            best_key = key;
        }
    }
    for (const TileCells *at = layer; at < end; at++) {
        cells[at->tile] = 0;
    }
    return best;
}

static void trace_back(SpaceTime *search, Agent agent, Rng *rng, Path *path) {
    bool waits_late = rng_below(rng, 2);
    uint32_t first = (uint32_t)rng_next(rng);
    path->vertices[path->length] = search->table->instance->goals[agent];
    for (int32_t step = path->length; step > 0; step--) {
        uint64_t noise = rng_next(rng);
        first = noise % 4 == 0 ? (uint32_t)(noise >> 32) : first;
        path->vertices[step - 1] =
            step_back(search, agent, path->vertices[step], step, waits_late, first);
    }
    search->work += 8 * (uint64_t)path->length;
    while (path->length > 0 && path->vertices[path->length - 1] == path->vertices[path->length]) {
        path->length--;
    }
}

MazedStatus space_time_search(SpaceTime *search, Agent agent, int32_t longest, Rng *rng,
                              TimeLimit *limit, Path *path) {
    const Reservations *table = search->table;
    const Instance *instance = table->instance;
    int32_t soonest = search->roams_until ? search->roams_until : instance->distances.alone[agent];
    Attempt attempt = {.agent = agent,
                       .earliest = reservations_free_from(table, instance->goals[agent], soonest),
                       .latest = -1,
                       .arrival = -1,
                       .was_cut = true};
    longest = longest < table->horizon ? longest : table->horizon;
    path->length = -1;
    search->was_trapped = false;
    for (int64_t slack = FIRST_SLACK; attempt.arrival < 0; slack *= SLACK_GROWTH) {
        if (attempt.earliest > longest || attempt.latest == longest || !attempt.was_cut) {
            return MAZED_OK;
        }
        bool is_last = attempt.earliest + 2 * slack >= longest;
        attempt.latest = is_last ? longest : attempt.earliest + (int32_t)slack;
        MazedStatus status = search_layers(search, &attempt, limit);
        if (status != MAZED_OK) {
            return status;
        }
    }
    if (!path_resize(path, attempt.arrival)) {
        return MAZED_NO_MEMORY;
    }
    trace_back(search, agent, rng, path);
    return MAZED_OK;
}
