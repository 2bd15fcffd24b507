/* An agent pays for each step until it settles on its goal, after which it never moves. So a state
 * is a configuration and the set of settled agents. Costs are kept as delays: a move adds 1 plus
 * its rise, which is the change of A*'s f. Each state is expanded once for each delay, making only
 * the successors with that delay (Goldenberg and others, "Enhanced Partial Expansion A*", JAIR
 * 2014), so most of the 5^n are never made. */
#include "fleet/joint_search.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_STATES = 1 << 20 };

/* What follows a configuration's vertices. */
typedef struct {
    uint32_t settled; /* a bit for each agent; part of the key */
    int32_t delay;
    bool is_spent; /* it has no successor with a greater delay than those made */
} JointState;

typedef struct {
    Vertex to;
    int32_t delay;
    bool settles;
} Option;

typedef struct {
    const Instance *instance;
    TimeLimit limit;
    ConfigSet states;
    Vertex *vertices; /* scratch, for one agent's options */
    Option *options;  /* `room` for each agent */
    size_t room;
    size_t option_counts[MOST_JOINT_AGENTS];
    int32_t most_delay_from[MOST_JOINT_AGENTS + 1]; /* that this agent and all later can add */
    ConfigId goal;
} JointSearch;

static JointState *state_of(const JointSearch *search, const Config *config) {
    return (JointState *)(config->vertices + search->instance->count);
}

static void list_options(JointSearch *search, const Vertex *from, uint32_t settled) {
    const Instance *instance = search->instance;
    search->most_delay_from[instance->count] = 0;
    for (Agent agent = (Agent)instance->count; agent-- > 0;) {
        Option *options = search->options + agent * search->room;
        size_t count = 0;
        int32_t most = 0;
        if (from[agent] == instance->goals[agent]) {
            options[count++] = (Option){.to = from[agent], .settles = true};
        }
        size_t moves = settled >> agent & 1
                           ? 0
                           : edges_options(&instance->graph.forward, from[agent], search->vertices);
        for (size_t i = 0; i < moves; i++) {
            int32_t rise = agent_rise(instance, agent, from[agent], search->vertices[i]);
            if (rise != CUT_OFF) {
                options[count++] = (Option){.to = search->vertices[i], .delay = 1 + rise};
                most = 1 + rise > most ? 1 + rise : most;
            }
        }
        search->option_counts[agent] = count;
        search->most_delay_from[agent] = search->most_delay_from[agent + 1] + most;
    }
}

static bool collides(const Vertex *from, const Option *taken, size_t agent) {
    Vertex to = taken[agent].to;
    for (size_t other = 0; other < agent; other++) {
        if (taken[other].to == to || (taken[other].to == from[agent] && to == from[other])) {
            return true;
        }
    }
    return false;
}

/* States are made in order of delay, so one that is met again is no better than it was. */
static MazedStatus add_state(JointSearch *search, ConfigId parent, const Option *taken,
                             int32_t delay) {
    const Instance *instance = search->instance;
    Config *draft = search->states.count < MOST_STATES ? config_set_draft(&search->states) : NULL;
    if (!draft) {
        return MAZED_NO_MEMORY;
    }
    JointState state = {.delay = delay};
    bool all_home = true;
    for (size_t agent = 0; agent < instance->count; agent++) {
        draft->vertices[agent] = taken[agent].to;
        state.settled |= (uint32_t)taken[agent].settles << agent;
        all_home &= taken[agent].to == instance->goals[agent];
    }
    draft->parent = parent;
    *state_of(search, draft) = state;
    ConfigId id = config_set_add(&search->states, &(bool){false});
    search->goal = all_home ? id : NO_CONFIG;
    return MAZED_OK;
}

/* Makes the successors of a state whose delay is exactly `delay`. */
static MazedStatus expand(JointSearch *search, ConfigId id, int32_t delay) {
    size_t count = search->instance->count;
    const Config *config = config_at(&search->states, id);
    JointState *state = state_of(search, config);
    Vertex from[MOST_JOINT_AGENTS];
    memcpy(from, config->vertices, count * sizeof *from);
    list_options(search, from, state->settled);
    Option taken[MOST_JOINT_AGENTS] = {{0}};
    size_t tried[MOST_JOINT_AGENTS + 1] = {0};
    int32_t left[MOST_JOINT_AGENTS + 1] = {delay - state->delay};
    state->is_spent = left[0] >= search->most_delay_from[0];
    MazedStatus status = time_limit_add(&search->limit, 8 * count);
    for (size_t agent = 0; agent < count && status == MAZED_OK && search->goal == NO_CONFIG;) {
        if (tried[agent] == search->option_counts[agent]) {
            agent--; /* from the first, this wraps round and ends the loop */
            continue;
        }
        taken[agent] = search->options[agent * search->room + tried[agent]++];
        int32_t rest = left[agent] - taken[agent].delay;
        status = time_limit_add(&search->limit, 1);
        if (rest < 0 || rest > search->most_delay_from[agent + 1] || collides(from, taken, agent)) {
            continue;
        }
        if (agent + 1 < count) {
            left[++agent] = rest;
            tried[agent] = 0;
        } else if (status == MAZED_OK) {
            status = add_state(search, id, taken, delay);
        }
    }
    return status;
}

MazedStatus joint_search(const Instance *instance, TimeLimit limit, Solution *solution) {
    size_t count = instance->count;
    size_t room = instance->graph.most_neighbours + 2;
    JointSearch search = {
        .instance = instance,
        .limit = limit,
        .states = {.key_words = count + 1, .words = count + sizeof(JointState) / sizeof(uint32_t)},
        .vertices = memory_alloc(room, sizeof(Vertex)),
        .options = memory_alloc(count * room, sizeof(Option)),
        .room = room,
        .goal = NO_CONFIG};
    Option starts[MOST_JOINT_AGENTS] = {{0}};
    for (size_t agent = 0; agent < count; agent++) {
        starts[agent] = (Option){.to = instance->sources[agent]};
    }
    MazedStatus status = search.vertices && search.options
                             ? add_state(&search, NO_CONFIG, starts, 0)
                             : MAZED_NO_MEMORY;
    int64_t known_delay = solution->cost - instance->lower_bound;
    for (int32_t delay = 0; delay < known_delay && status == MAZED_OK; delay++) {
        for (ConfigId id = 0; id < search.states.count && status == MAZED_OK; id++) {
            if (!state_of(&search, config_at(&search.states, id))->is_spent) {
                status = expand(&search, id, delay);
            }
            if (search.goal != NO_CONFIG) {
                status = solution_offer(solution, instance, &search.states, search.goal);
                known_delay = 0;
                break;
            }
        }
    }
    config_set_free(&search.states);
    memory_free(search.vertices);
    memory_free(search.options);
    return status;
}
