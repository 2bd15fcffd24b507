#include "fleet/neighbourhood.h"

typedef enum {
    BLOCKERS_AFTER, /* a delayed agent goes first, and then those in its way */
    BLOCKERS_MIXED, /* the same agents in any order */
    BYSTANDERS,     /* those near a place and time at which an agent is held up */
} Kind;

static const struct {
    Kind kind;
    size_t size;
} WAYS[NEIGHBOURHOOD_WAYS] = {
    {BLOCKERS_AFTER, 1},  {BLOCKERS_AFTER, 2}, {BLOCKERS_AFTER, 4}, {BLOCKERS_AFTER, 8},
    {BLOCKERS_AFTER, 16}, {BLOCKERS_MIXED, 3}, {BLOCKERS_MIXED, 5}, {BLOCKERS_MIXED, 8},
    {BLOCKERS_MIXED, 16}, {BYSTANDERS, 2},     {BYSTANDERS, 4},     {BYSTANDERS, 8},
    {BYSTANDERS, 16},
};

enum { MOST_WALKS = 6, SEED_DRAWS = 64, BYSTANDER_REACH = 8 };

typedef struct {
    const Reservations *table;
    const Instance *instance;
    Vertex *options;
    Rng *rng;
    Neighbourhood chosen;
    size_t size;
} Choosing;

static bool is_full(const Choosing *choosing) {
    return choosing->chosen.count == choosing->size;
}

static void include(Choosing *choosing, Agent agent) {
    Neighbourhood *chosen = &choosing->chosen;
    bool is_new = agent != NO_AGENT && !is_full(choosing);
    for (size_t i = 0; is_new && i < chosen->count; i++) {
        is_new = chosen->agents[i] != agent;
    }
    if (is_new) {
        chosen->agents[chosen->count++] = agent;
    }
}

static int32_t delay_of(const Choosing *choosing, Agent agent) {
    return choosing->table->paths[agent]->length - choosing->instance->distances.alone[agent];
}

/* The more delayed of two that are delayed at all. */
static Agent draw_delayed(Choosing *choosing) {
    Agent best = (Agent)rng_below(choosing->rng, choosing->instance->count);
    for (int draws = 0, delayed = 0; draws < SEED_DRAWS && delayed < 2; draws++) {
        Agent agent = (Agent)rng_below(choosing->rng, choosing->instance->count);
        delayed += delay_of(choosing, agent) > 0;
        best = delay_of(choosing, agent) > delay_of(choosing, best) ? agent : best;
    }
    return best;
}

/* A random one of the steps from which the agent gets no nearer to its goal. */
static int32_t draw_lost_step(Choosing *choosing, Agent agent) {
    const Path *path = choosing->table->paths[agent];
    int32_t delay = delay_of(choosing, agent);
    int64_t skipped = rng_below(choosing->rng, (size_t)delay);
    int32_t step = 0;
    for (; delay > 0 && step + 1 < path->length; step++) {
        skipped -= 1 + agent_rise(choosing->instance, agent, path->vertices[step],
                                  path->vertices[step + 1]);
        if (skipped < 0) {
            break;
        }
    }
    return step;
}

/* If the agent comes home just as another leaves its goal: the last few to cross that. */
static void include_goal_crossers(Choosing *choosing, Agent agent) {
    const Reservations *table = choosing->table;
    Vertex goal = choosing->instance->goals[agent];
    int32_t step = table->paths[agent]->length - 1;
    int32_t delay = delay_of(choosing, agent);
    if (delay == 0 || !reservations_is_taken(table, goal, step)) {
        return;
    }
    int32_t earliest = step - (int32_t)rng_below(choosing->rng, (size_t)delay);
    for (; step >= earliest && !is_full(choosing); step--) {
        include(choosing, reservations_agent_at(table, goal, step));
    }
}

/* A random move along a shortest path, from a vertex other than the goal. */
static Vertex step_nearer(Choosing *choosing, Agent agent, Vertex from) {
    Vertex *options = choosing->options;
    size_t count = edges_from(&choosing->instance->graph.forward, from, options);
    size_t nearer = 0;
    for (size_t i = 0; i < count; i++) {
        options[nearer] = options[i];
        nearer += agent_rise(choosing->instance, agent, from, options[i]) < 0;
    }
    return options[rng_below(choosing->rng, nearer)];
}

/* Walks straight home from a step of the agent's path, and includes those that it meets. */
static void include_met(Choosing *choosing, Agent agent, int32_t step) {
    const Reservations *table = choosing->table;
    const Path *path = table->paths[agent];
    Vertex vertex = path->vertices[step];
    while (step++ < path->length && vertex != choosing->instance->goals[agent] &&
           !is_full(choosing)) {
        Vertex next = step_nearer(choosing, agent, vertex);
        if (next != path->vertices[step]) {
            include(choosing, reservations_agent_at(table, next, step));
        }
        if (reservations_swap(table, vertex, next, step)) {
            include(choosing, reservations_agent_at(table, vertex, step));
        }
        vertex = next;
    }
}

static void include_blockers(Choosing *choosing) {
    Agent agent = choosing->chosen.agents[0];
    for (int walk = 0; walk < MOST_WALKS && !is_full(choosing); walk++) {
        include_goal_crossers(choosing, agent);
        include_met(choosing, agent, draw_lost_step(choosing, agent));
        agent = choosing->chosen.agents[rng_below(choosing->rng, choosing->chosen.count)];
    }
}

/* Random walks from the place, which look at steps around the time. */
static void include_bystanders(Choosing *choosing) {
    const Reservations *table = choosing->table;
    Agent agent = choosing->chosen.agents[0];
    int32_t lost = draw_lost_step(choosing, agent);
    for (size_t walk = 0; walk < 2 * choosing->size && !is_full(choosing); walk++) {
        Vertex vertex = table->paths[agent]->vertices[lost];
        for (int32_t reach = 1; reach <= BYSTANDER_REACH && !is_full(choosing); reach++) {
            size_t count =
                edges_options(&choosing->instance->graph.forward, vertex, choosing->options);
            int32_t step = lost - reach + (int32_t)rng_below(choosing->rng, 2 * (size_t)reach + 1);
            vertex = choosing->options[rng_below(choosing->rng, count)];
            if (step >= 0 && step <= table->horizon) {
                include(choosing, reservations_agent_at(table, vertex, step));
            }
        }
    }
}

/* Each is credited with a gain of 1, so that one long unused is tried again. */
static size_t draw_way(const WayRecord *record, Rng *rng) {
    double weights[NEIGHBOURHOOD_WAYS];
    double total = 0;
    for (size_t way = 0; way < NEIGHBOURHOOD_WAYS; way++) {
        double rate = (record->gains[way] + 1) / (record->work[way] + 1);
        total += weights[way] = rate * rate / (double)WAYS[way].size;
    }
    double drawn = rng_fraction(rng) * total;
    size_t way = 0;
    while (way + 1 < NEIGHBOURHOOD_WAYS && (drawn -= weights[way]) > 0) {
        way++;
    }
    return way;
}

void way_record_add(WayRecord *record, size_t way, int64_t gain, uint64_t work) {
    const double kept = 0.9995; /* so the record is of the last few thousand */
    for (size_t each = 0; each < NEIGHBOURHOOD_WAYS; each++) {
        record->gains[each] *= kept;
        record->work[each] *= kept;
    }
    record->gains[way] += gain > 0 ? (double)gain : 0;
    record->work[way] += (double)work;
}

Neighbourhood neighbourhood_choose(const Reservations *table, const WayRecord *record,
                                   Vertex *options, Rng *rng) {
    size_t way = draw_way(record, rng);
    Choosing choosing = {table, table->instance, options, rng, {.way = way}, WAYS[way].size};
    Neighbourhood *chosen = &choosing.chosen;
    include(&choosing, draw_delayed(&choosing));
    if (WAYS[way].kind == BYSTANDERS) {
        include_bystanders(&choosing);
    } else {
        include_blockers(&choosing);
    }
    size_t first = WAYS[way].kind == BLOCKERS_AFTER ? 1 : 0;
    shuffle_agents(chosen->agents + first, chosen->count - first, rng);
    return *chosen;
}
