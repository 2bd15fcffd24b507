/* A depth-first search over configurations, whose successors PIBT makes one at a time. Each time
 * the search returns to a node, it fixes the moves of that node's first agents in a new way: none,
 * then every move of the first, then of the first two, and so on. In the end every successor is
 * made, so the search is complete. The paper's queue of constraints is an odometer here. */
#include "fleet/lacam.h"

#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/random.h"
#include "fleet/pibt.h"

#define EXHAUSTED UINT32_MAX

enum {
    FEWEST_STEPS = 2048,
    STEPS_PER_MOVE = 16,
    ONE_WAY_HASTE = 6, /* among one-way moves, a search that is not over soon seldom ends well */
};

/* What follows a configuration's vertices. */
typedef struct {
    int32_t fixed;     /* how many agents were constrained last time; -1 at first */
    uint32_t odometer; /* where its digits are: how many of its options each of them has tried */
    Agent order[];     /* by priority */
} SearchNode;

typedef struct {
    const Instance *instance;
    LacamRun *run;
    Rng rng;
    ConfigSet configs;
    Pibt *pibt;
    Buffer stack;        /* of ConfigId */
    Buffer digits;       /* of uint32_t */
    Vertex *constraints; /* by agent: the moves that are fixed */
    Vertex *options;
    uint64_t *keys; /* for sorting agents, which are their low bits */
    MazedStatus status;
} Lacam;

static SearchNode *node_at(const Lacam *lacam, ConfigId id) {
    return (SearchNode *)(config_at(&lacam->configs, id)->vertices + lacam->instance->count);
}

static uint32_t *odometer_of(const Lacam *lacam, const SearchNode *node) {
    return (uint32_t *)lacam->digits.data + node->odometer;
}

/* Lists an agent's options, and returns the one that is `nth` in an order of the node's own. */
static Vertex nth_option(Lacam *lacam, ConfigId id, Agent agent, uint32_t nth) {
    Vertex here = config_at(&lacam->configs, id)->vertices[agent];
    size_t count = edges_options(&lacam->instance->graph.forward, here, lacam->options);
    uint32_t first = rng_below(&(Rng){(uint64_t)id << 16 | agent}, count);
    return nth < count ? lacam->options[(first + nth) % count] : NO_VERTEX;
}

static bool is_allowed(const Lacam *lacam, const Vertex *from, const Vertex *to, const Agent *order,
                       int32_t level) {
    Agent agent = order[level];
    for (int32_t i = 0; i < level; i++) {
        Agent other = order[i];
        if (to[other] == to[agent] || (to[other] == from[agent] && to[agent] == from[other])) {
            return false;
        }
    }
    return agent_rise(lacam->instance, agent, from[agent], to[agent]) != CUT_OFF;
}

/* Constrains one more agent. The odometer moves to twice the space at each power of two. */
static bool lengthen_odometer(Lacam *lacam, SearchNode *node) {
    size_t digits = (size_t)++node->fixed;
    if ((digits & (digits - 1)) == 0) {
        size_t bytes = 2 * digits * sizeof(uint32_t);
        if (lacam->digits.size > UINT32_MAX || !buffer_reserve(&lacam->digits, bytes)) {
            lacam->status = MAZED_NO_MEMORY;
            return false;
        }
        node->odometer = (uint32_t)(lacam->digits.size / sizeof(uint32_t));
        lacam->digits.size += bytes;
    }
    odometer_of(lacam, node)[0] = 0;
    return true;
}

/* Writes the node's next constraints into `to`. Returns false if it has had them all. */
static bool next_constraints(Lacam *lacam, ConfigId id, Vertex *to) {
    SearchNode *node = node_at(lacam, id);
    const Vertex *from = config_at(&lacam->configs, id)->vertices;
    if (node->fixed < 0) {
        node->fixed = 0;
        return true;
    }
    int32_t level = node->fixed - 1;
    for (int32_t i = 0; i < level; i++) {
        Agent agent = node->order[i];
        to[agent] = nth_option(lacam, id, agent, odometer_of(lacam, node)[i] - 1);
    }
    while ((lacam->status = time_limit_add(&lacam->run->limit, (uint64_t)level + 8)) == MAZED_OK) {
        if (level < 0 && (size_t)node->fixed == lacam->instance->count) {
            node->odometer = EXHAUSTED;
            return false;
        }
        if (level < 0 && !lengthen_odometer(lacam, node)) {
            return false;
        }
        level += level < 0;
        uint32_t *digits = odometer_of(lacam, node);
        Agent agent = node->order[level];
        to[agent] = nth_option(lacam, id, agent, digits[level]++);
        if (to[agent] == NO_VERTEX) {
            level--;
        } else if (is_allowed(lacam, from, to, node->order, level)) {
            if (++level == node->fixed) {
                return true;
            }
            digits[level] = 0;
        }
    }
    return false;
}

/* The longer an agent has been away from its goal, the sooner it chooses. So those on their goals
 * go to the back, in their first order. Returns whether all are there. */
static bool start_node(Lacam *lacam, ConfigId id, ConfigId parent) {
    const Instance *instance = lacam->instance;
    Config *config = config_at(&lacam->configs, id);
    SearchNode *node = node_at(lacam, id);
    const Agent *before = node_at(lacam, parent)->order;
    const Agent *first = node_at(lacam, 0)->order;
    config->parent = parent;
    *node = (SearchNode){.fixed = -1};
    size_t placed = 0;
    for (size_t i = 0; i < instance->count; i++) {
        node->order[placed] = before[i];
        placed += config->vertices[before[i]] != instance->goals[before[i]];
    }
    bool all_home = placed == 0;
    for (size_t i = 0; placed < instance->count; i++) {
        node->order[placed] = first[i];
        placed += config->vertices[first[i]] == instance->goals[first[i]];
    }
    return all_home;
}

static void list_by_key(const Lacam *lacam, Agent *agents, size_t count) {
    sort_keys(lacam->keys, lacam->instance->count);
    for (size_t i = 0; i < count; i++) {
        agents[i] = (Agent)lacam->keys[i];
    }
}

/* The farther an agent has to go, the sooner it chooses. Later seeds stir that order more. */
static bool start_root(Lacam *lacam) {
    const Instance *instance = lacam->instance;
    Config *root = config_set_draft(&lacam->configs);
    if (!root) {
        return false;
    }
    root->parent = NO_CONFIG;
    memcpy(root->vertices, instance->sources, instance->count * sizeof(Vertex));
    for (size_t agent = 0; agent < instance->count; agent++) {
        uint64_t distance = (uint64_t)instance->distances.alone[agent] + 1;
        distance += rng_below(&lacam->rng, distance) * (lacam->run->seed % 4) / 2;
        lacam->keys[agent] =
            (UINT32_MAX - distance) << 32 | rng_below(&lacam->rng, 1 << 16) << 16 | agent;
    }
    SearchNode *node = node_at(lacam, config_set_add(&lacam->configs, &(bool){false}));
    *node = (SearchNode){.fixed = -1};
    list_by_key(lacam, node->order, instance->count);
    return true;
}

static void push(Lacam *lacam, ConfigId id) {
    buffer_append(&lacam->stack, &id, sizeof id);
}

static void give_up(Lacam *lacam, ConfigId id) {
    const Instance *instance = lacam->instance;
    const Vertex *vertices = config_at(&lacam->configs, id)->vertices;
    MazedCell centre = fleet_graph_cell(&instance->graph, vertices[node_at(lacam, id)->order[0]]);
    for (size_t agent = 0; agent < instance->count; agent++) {
        MazedCell cell = fleet_graph_cell(&instance->graph, vertices[agent]);
        int32_t distance = abs(cell.row - centre.row) + abs(cell.col - centre.col);
        lacam->keys[agent] = (uint64_t)distance << 32 | agent;
    }
    LacamRun *run = lacam->run;
    run->gave_up = true;
    run->suspect_count = instance->count < MOST_SUSPECTS ? instance->count : MOST_SUSPECTS;
    list_by_key(lacam, run->suspects, run->suspect_count);
}

/* Fills `to` with a configuration that keeps the node's constraints, if PIBT finds one. */
static bool make_successor(Lacam *lacam, ConfigId id, Vertex *to, uint64_t *work) {
    const SearchNode *node = node_at(lacam, id);
    pibt_begin(lacam->pibt, config_at(&lacam->configs, id)->vertices, to);
    bool ok = true;
    for (size_t i = 0; ok && i < lacam->instance->count; i++) {
        Agent agent = node->order[i];
        ok = i < (size_t)node->fixed ? pibt_fix(lacam->pibt, agent, lacam->constraints[agent])
                                     : pibt_choose(lacam->pibt, agent);
    }
    *work = pibt_end(lacam->pibt);
    return ok;
}

/* Returns the configuration in which all are home, or NO_CONFIG. */
static ConfigId explore(Lacam *lacam) {
    uint64_t steps = 0;
    push(lacam, 0);
    while (lacam->status == MAZED_OK && (lacam->stack.size > 0 || lacam->stack.failed)) {
        Config *draft = config_set_draft(&lacam->configs);
        if (!draft || lacam->stack.failed) {
            lacam->status = MAZED_NO_MEMORY;
            break;
        }
        ConfigId id = ((ConfigId *)(lacam->stack.data + lacam->stack.size))[-1];
        const SearchNode *node = node_at(lacam, id);
        if (node->odometer == EXHAUSTED || !next_constraints(lacam, id, lacam->constraints)) {
            lacam->stack.size -= sizeof id;
            continue;
        }
        if (steps++ == lacam->run->most_steps) {
            give_up(lacam, id);
            break;
        }
        uint64_t work = 0;
        if (make_successor(lacam, id, draft->vertices, &work)) {
            bool is_new = false;
            ConfigId next = config_set_add(&lacam->configs, &is_new);
            if (is_new && start_node(lacam, next, id)) {
                return next;
            }
            if (next != id && node_at(lacam, next)->odometer != EXHAUSTED) {
                push(lacam, next);
            }
        }
        lacam->status = time_limit_add(&lacam->run->limit, work);
    }
    return NO_CONFIG;
}

LacamRun lacam_run_of(const Instance *instance, TimeLimit limit) {
    uint64_t steps = FEWEST_STEPS + STEPS_PER_MOVE * (uint64_t)instance->distances.longest;
    return (LacamRun){.most_steps = instance->graph.is_symmetric ? steps : steps / ONE_WAY_HASTE,
                      .limit = limit};
}

MazedStatus lacam_search(const Instance *instance, LacamRun *run, Solution *solution) {
    size_t node_bytes = sizeof(SearchNode) + (instance->count + 1) * sizeof(Agent);
    Lacam lacam = {
        .instance = instance,
        .run = run,
        .rng = {run->seed},
        .configs = {.key_words = instance->count,
                    .words = instance->count + node_bytes / sizeof(uint32_t)},
        .constraints = memory_alloc(instance->count, sizeof(Vertex)),
        .options = memory_alloc(instance->graph.most_neighbours + 1, sizeof(Vertex)),
        .keys = memory_alloc(instance->count, sizeof(uint64_t)),
    };
    run->gave_up = false;
    lacam.pibt = pibt_new(instance, NULL, rng_next(&lacam.rng));
    if (lacam.pibt && lacam.constraints && lacam.options && lacam.keys && start_root(&lacam)) {
        bool all_home =
            memcmp(instance->sources, instance->goals, instance->count * sizeof(Vertex)) == 0;
        ConfigId last = all_home ? 0 : explore(&lacam);
        if (last != NO_CONFIG) {
            lacam.status = solution_offer(solution, instance, &lacam.configs, last);
        }
    } else {
        lacam.status = MAZED_NO_MEMORY;
    }
    pibt_free(lacam.pibt);
    config_set_free(&lacam.configs);
    buffer_free(&lacam.stack);
    buffer_free(&lacam.digits);
    memory_free(lacam.constraints);
    memory_free(lacam.options);
    memory_free(lacam.keys);
    return lacam.status;
}
