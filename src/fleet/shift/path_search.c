/* Dijkstra's search over poses and steps, which on regrets is A*. The queue has a list for each
 * cost, newest first, so among equals it goes depth first. These searches are too short for
 * solver/frontier.h: with it, a step of the whole planner took about 10% longer, and 25% with
 * turns. Its ring is also shorter than the range of costs. */
#include "fleet/shift/path_search.h"

#include <string.h>

#include "base/memory.h"

enum { NODES_PER_STEP = 512 };

typedef struct PathNode {
    Pose pose;
    uint16_t parent;
    uint16_t next;        /* in the queue; node 0 ends a list */
    Agent last_displaced; /* is not paid for again */
    Progress progress;
    uint8_t step;
    uint8_t displaced;
    uint16_t penalties;
} PathNode;

bool path_search_init(PathSearch *search) {
    const Window *window = search->window;
    search->capacity = (size_t)NODES_PER_STEP * window->length;
    search->nodes = memory_alloc(search->capacity, sizeof(PathNode));
    memset(search->heads, 0, sizeof search->heads);
    return search->nodes;
}

void path_search_free(PathSearch *search) {
    memory_free(search->nodes);
}

/* What one search keeps in registers. */
typedef struct {
    PathQuery query;
    const Itinerary *itinerary;
    const uint8_t *locked_until;
    const uint64_t *closed;
    Agent *occupants;
    size_t stride;
    unsigned heading_bits;
    PathNode *nodes;
    uint16_t *heads;
    uint32_t count;
    uint32_t highest; /* cost in the queue */
} Frontier;

/* Returns false if the node may not displace that agent. */
static inline bool displace(const Frontier *frontier, Agent other, PathNode *node) {
    if (other == NO_AGENT || other == node->last_displaced) {
        return true;
    }
    node->last_displaced = other;
    node->penalties += frontier->query.penalty;
    return frontier->locked_until[other] < node->step &&
           ++node->displaced <= frontier->query.most_displaced;
}

static inline __attribute__((always_inline)) void offer(Frontier *frontier, const PathNode *parent,
                                                        Pose pose, uint32_t cost) {
    PathNode node = *parent;
    Place from = parent->pose >> frontier->heading_bits;
    Place to = pose >> frontier->heading_bits;
    const Agent *there = frontier->occupants + to * frontier->stride;
    node.step++;
    if (frontier->closed[pose] >> node.step & 1 || !displace(frontier, there[node.step], &node) ||
        !displace(frontier,
                  swapped_agent(frontier->occupants + from * frontier->stride, there, node.step),
                  &node)) {
        return;
    }
    cost += node.penalties - parent->penalties;
    cost = cost < MOST_PATH_COST ? cost : MOST_PATH_COST;
    if (cost > frontier->query.bound) {
        return;
    }
    node.pose = pose;
    node.parent = (uint16_t)(parent - frontier->nodes);
    node.progress = progress_after(frontier->itinerary, parent->progress, from, to);
    node.next = frontier->heads[cost];
    frontier->heads[cost] = (uint16_t)frontier->count;
    frontier->nodes[frontier->count++] = node;
    frontier->highest = cost > frontier->highest ? cost : frontier->highest;
}

/* `noise` decides which of equally good moves is tried first. */
static inline void expand(Frontier *frontier, const PathSearch *search, const PathNode *node,
                          uint32_t cost, uint32_t noise) {
    const Window *window = search->window;
    const Roadmap *roadmap = window->roadmap;
    const CostTable *table = frontier->itinerary->legs[node->progress.leg].table;
    uint32_t weight = frontier->query.ignores_delay ? 0 : frontier->itinerary->weight;
    offer(frontier, node, node->pose,
          cost + step_cost(weight, node->step,
                           wait_regret(roadmap, table, node->progress, node->pose)));
    if (node->progress.dwell > 0) {
        return;
    }
    uint32_t here = table ? cost_table_at(table, node->pose) : 0;
    const Arc *begin = arcs_begin(&roadmap->forward, node->pose);
    ptrdiff_t count = arcs_end(&roadmap->forward, node->pose) - begin;
    ptrdiff_t stride = noise & 1 ? 1 : -1;
    const Arc *arc = noise & 1 ? begin : begin + count - 1;
    for (; count > 0 && frontier->count + 1 < search->capacity; count--, arc += stride) {
        uint32_t regret = arc_regret(table, here, arc);
        uint32_t offered = cost + step_cost(weight, node->step, regret);
        if ((regret != BARRED_REGRET || frontier->query.may_lose_goal) &&
            strip_has(search->strip, roadmap, arc->other) &&
            (offered <= frontier->query.bound || frontier->query.bound == MOST_PATH_COST)) {
            offer(frontier, node, arc->other, offered);
        }
    }
}

bool path_search_run(PathSearch *search, PathQuery query, Pose *path, uint32_t *path_cost) {
    const Window *window = search->window;
    const Itinerary *itinerary = &window->itineraries[query.agent];
    const Pose *old_path = window_path(window, query.agent);
    PathNode *nodes = search->nodes;
    uint16_t *heads = search->heads;
    uint64_t *closed = search->closed;
    Frontier frontier = {.query = query,
                         .itinerary = itinerary,
                         .locked_until = search->locked_until,
                         .closed = closed,
                         .occupants = window->occupants,
                         .stride = window->length + 1,
                         .heading_bits = window->roadmap->heading_bits,
                         .nodes = nodes,
                         .heads = heads,
                         .count = 2};
    nodes[1] = (PathNode){.pose = old_path[itinerary->fixed],
                          .last_displaced = NO_AGENT,
                          .progress = itinerary->after_fixed,
                          .step = itinerary->fixed};
    heads[0] = 1;
    uint64_t noise = rng_next(&search->rng);
    const PathNode *last = NULL;
    uint32_t cost = 0;
    while (!last && cost <= frontier.highest && frontier.count < search->capacity) {
        if (heads[cost] == 0) {
            cost++;
            continue;
        }
        const PathNode *node = &nodes[heads[cost]];
        heads[cost] = node->next;
        if (node->step == window->length) {
            last = node;
        } else if (!(closed[node->pose] >> node->step & 1)) {
            closed[node->pose] |= UINT64_C(1) << node->step;
            noise = noise >> 1 | noise << 63;
            expand(&frontier, search, node, cost, (uint32_t)noise);
            search->work++;
        }
    }
    memset(heads, 0, (frontier.highest + 1) * sizeof *heads);
    for (uint32_t i = 1; i < frontier.count; i++) {
        closed[nodes[i].pose] = 0;
    }
    if (!last) {
        return false;
    }
    *path_cost = cost > last->penalties ? cost - last->penalties : 0;
    memcpy(path, old_path, itinerary->fixed * sizeof *path);
    for (; last != nodes; last = &nodes[last->parent]) {
        path[last->step] = last->pose;
    }
    return true;
}
