/* Breadth-first search (Moore, "The shortest path through a maze", 1959), a wave at a time. Only
 * two waves are kept, so the queue stays as small as the front. */
#include "base/stop.h"
#include "solver/flood.h"
#include "solver/workspace.h"

static const ScratchKey WAVES[2] = {{"bfs wave"}, {"bfs other wave"}};

typedef struct {
    const ScratchKey *key;
    Node *nodes;
    size_t count;
    size_t capacity;
} Wave;

static bool wave_reserve(Wave *wave, MazedWorkspace *workspace, size_t more) {
    if (wave->count + more > wave->capacity) {
        wave->nodes = scratch_grow(workspace, wave->key, wave->count + more, sizeof *wave->nodes,
                                   &wave->capacity);
    }
    return wave->nodes != NULL;
}

/* Settles `node` if it is open and new. Returns whether that ends the flood. */
static inline bool enter(Flood *flood, const FloodPlan *plan, Node node, Direction way, double cost,
                         Wave *wave) {
    unsigned mark = flood->marks[node];
    if (mark >= flood->untouched + MARK_SETTLED || !grid_is_open(flood->board->grid, node)) {
        return false;
    }
    flood->marks[node] = (uint16_t)(flood->untouched | MARK_SETTLED | way);
    flood->costs[node] = cost;
    wave->nodes[wave->count++] = node;
    return mark >= flood->untouched && flood_reach_goal(flood, plan, cost);
}

static bool spread(Flood *flood, const FloodPlan *plan, const Node *nodes, size_t count,
                   double cost, Wave *next) {
    Node pitch = flood->board->grid->pitch;
    bool over = false;
    for (size_t i = 0; i < count; i++) {
        over |= enter(flood, plan, nodes[i] + pitch, DOWN, cost, next);
        over |= enter(flood, plan, nodes[i] + 1, RIGHT, cost, next);
        over |= enter(flood, plan, nodes[i] - pitch, UP, cost, next);
        over |= enter(flood, plan, nodes[i] - 1, LEFT, cost, next);
    }
    return over;
}

MazedStatus flood_breadth_first(Flood *flood, const FloodPlan *plan, const MazedContext *context) {
    const MazedGrid *grid = flood->board->grid;
    Wave wave = {.key = &WAVES[0]};
    Wave next = {.key = &WAVES[1]};
    if (!wave_reserve(&wave, context->workspace, plan->origins.count)) {
        return MAZED_NO_MEMORY;
    }
    bool over = false;
    for (size_t i = 0; i < plan->origins.count; i++) {
        over |= enter(flood, plan, grid_node(grid, plan->origins.cells[i]), DOWN, 0, &wave);
    }
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (int32_t moves = 1; !over && wave.count > 0 && status == MAZED_OK; moves++) {
        double cost = grid->min_cost * moves;
        if (cost > flood->limit) {
            break;
        }
        if (!wave_reserve(&next, context->workspace, STRAIGHT_DIRECTIONS * wave.count)) {
            return MAZED_NO_MEMORY;
        }
        over = spread(flood, plan, wave.nodes, wave.count, cost, &next);
        status = stop_meter_add(&meter, wave.count);
        Wave spent = wave;
        wave = next;
        next = spent;
        next.count = 0;
    }
    return status;
}
