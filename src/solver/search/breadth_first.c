/* Breadth-first search (Moore, "The shortest path through a maze", 1959), a wave at a time. Only
 * two waves are kept, so the queue stays as small as the front. */
#include "base/cpu.h"
#include "base/stop.h"
#include "grid/world.h"
#include "solver/search/search.h"
#include "solver/workspace.h"

static const ScratchKey WAVES[2] = {{"bfs wave"}, {"bfs other wave"}};

/* With many origins a wave is huge, and each of its nodes may touch a new page. */
enum { NODES_AT_ONCE = 512, WORK_PER_NODE = STOP_METER_WORK / NODES_AT_ONCE };

typedef struct {
    const ScratchKey *key;
    Node *nodes;
    size_t count;
    size_t capacity;
} Wave;

static bool wave_reserve(Wave *wave, MazedWorkspace *workspace, size_t count) {
    if (count > wave->capacity) {
        wave->nodes =
            scratch_grow(workspace, wave->key, count, sizeof *wave->nodes, &wave->capacity);
    }
    return wave->nodes != NULL;
}

/* Adds `node`, whose mark is `mark`, to the wave that ends at `end` if it is fresh and not barred,
 * and returns the new end. It has no branch, since in a maze none could be predicted. */
static inline Node *enter(uint8_t *marks, Node node, unsigned mark, bool is_barred, Direction way,
                          Node *end) {
    unsigned fresh = mark & MARK_FRESH & !is_barred;
    marks[node] = (uint8_t)(mark + fresh * ((way << MARK_WAY_SHIFT) - MARK_FRESH));
    *end = node;
    return end + fresh;
}

/* Whether a fence or a one-way area keeps the search from going that way. */
SPECIALISED bool bars(const SearchTree *search, const MazedGrid *grid, Node node, Direction way) {
    return search->toward_origins ? plane_has(barred_plane(grid, direction_opposite(way)),
                                              node + direction_offset(grid, way))
                                  : plane_has(barred_plane(grid, way), node);
}

/* Settles some nodes and adds their neighbours to `next`. Returns whether the search is over. */
SPECIALISED bool spread(SearchTree *search, const SearchPlan *plan, const Node *nodes, size_t count,
                        int32_t moves, Wave *next, bool has_bars) {
    double cost = search->board->grid->min_cost * moves;
    unsigned settled = MARK_SETTLED | ((unsigned)moves << MARK_LEVEL_SHIFT & MARK_LEVEL);
    const SearchTree arrays = *search; /* a copy, which stores to the marks cannot alias */
    const MazedGrid grid = *search->board->grid;
    unsigned has_cost = plan->goal_costs_only ? MARK_GOAL : MARK_SETTLED;
    Node *end = next->nodes + next->count;
    for (size_t i = 0; i < count; i++) {
        Node node = nodes[i];
        if (!search_is_ready_around(&arrays, node)) {
            search_reset_around(search, node);
        }
        unsigned mark = arrays.marks[node] |= (uint8_t)settled;
        if (mark & has_cost) {
            arrays.costs[node] = cost;
            if (mark & MARK_GOAL && search_reach_goal(search, plan, cost)) {
                return true;
            }
        }
        /* Loads come first, or some processors hold each back behind the store before it. */
        const uint8_t *here = arrays.marks + node;
        unsigned around[] = {here[grid.pitch], here[1], here[-grid.pitch], here[-1]};
        UNROLL(4)
        for (Direction way = DOWN; way <= LEFT; way++) {
            end = enter(arrays.marks, node + direction_offset(&grid, way), around[way],
                        has_bars && bars(&arrays, &grid, node, way), way, end);
        }
    }
    next->count = (size_t)(end - next->nodes);
    return false;
}

MazedStatus search_breadth_first(SearchTree *search, const SearchPlan *plan,
                                 const MazedContext *context) {
    const MazedGrid *grid = search->board->grid;
    Wave wave = {.key = &WAVES[0]};
    Wave next = {.key = &WAVES[1]};
    if (!wave_reserve(&wave, context->workspace, plan->origins.count)) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < plan->origins.count; i++) {
        Node origin = grid_node(grid, plan->origins.cells[i]);
        Node *end = enter(search->marks, origin, search->marks[origin], false, DOWN,
                          wave.nodes + wave.count);
        wave.count = (size_t)(end - wave.nodes);
    }
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (int32_t moves = 0; wave.count > 0 && status == MAZED_OK; moves++) {
        if (!wave_reserve(&next, context->workspace, STRAIGHT_DIRECTIONS * wave.count)) {
            return MAZED_NO_MEMORY;
        }
        double cost = grid->min_cost * moves;
        next.count = 0;
        for (size_t done = 0; done < wave.count && status == MAZED_OK; done += NODES_AT_ONCE) {
            size_t count = wave.count - done < NODES_AT_ONCE ? wave.count - done : NODES_AT_ONCE;
            if (cost > search->limit ||
                (grid->barred
                     ? spread(search, plan, wave.nodes + done, count, moves, &next, true)
                     : spread(search, plan, wave.nodes + done, count, moves, &next, false))) {
                return MAZED_OK;
            }
            status = stop_meter_add(&meter, count * WORK_PER_NODE);
        }
        Wave spent = wave;
        wave = next;
        next = spent;
    }
    return status;
}
