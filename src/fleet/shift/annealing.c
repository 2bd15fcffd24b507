#include "fleet/shift/annealing.h"

#include <string.h>

#include "base/memory.h"
#include "base/team.h"
#include "fleet/shift/path_search.h"
#include "fleet/shift/rollout.h"

enum {
    LONGEST_CHAIN = 32,
    USUAL_CHAIN = 6,
    MOST_DISPLACED = 2,
    LEAST_PENALTY = 4,
    PENALTY_RANGE = 56,
    FIRST_TEMPERATURE = 40,
    /* The fixed work, in nodes of the search: for the fleet, and the bounds for each agent. */
    QUICK_WORK = 15000,
    LEAST_QUICK_WORK = 15,
    MOST_QUICK_WORK = 60,
    MOST_STRIPS = 8,
    AGENTS_PER_STRIP = 64, /* at the least */
    TURNING_SCALE = 3,     /* of the temperature, as turning aside takes so many steps */
    ROUND_NS = 1000 * 1000,
    CHAINS_PER_CLOCK_READING = 16,
    LONGEST_TABU = 8,
    CLEARING_TRIES = 64, /* for each agent */
};

typedef struct {
    Agent agents[LONGEST_CHAIN];
    uint32_t costs[LONGEST_CHAIN];
    Pose drafts[LONGEST_CHAIN][LONGEST_WINDOW + 1];
    size_t count;
    size_t drafted; /* the first so many have a draft in the window, and the rest nothing */
} Chain;

/* The work on one strip. */
typedef struct {
    PathSearch search;
    Chain chain;
    Agent *agents; /* those whose paths lie within it */
    size_t agent_count;
    bool has_delay;
} Worker;

struct Annealing {
    Window *window;
    Rng rng;
    uint8_t *locked_until;
    uint64_t *closed;
    uint64_t *keys;
    Agent *agents;
    Worker *workers[MOST_STRIPS]; /* made when first needed */
    /* Of the round in hand: */
    uint32_t temperature;
    uint64_t work_per_agent; /* or 0, if it ends by the clock */
    uint64_t until_ns;
};

Annealing *annealing_new(Window *window, uint64_t seed) {
    Annealing *annealing = memory_alloc(1, sizeof *annealing);
    if (!annealing) {
        return NULL;
    }
    *annealing = (Annealing){.window = window,
                             .rng = {seed},
                             .locked_until = memory_alloc(window->agent_count, sizeof(uint8_t)),
                             .closed = memory_zeroed(window->roadmap->pose_count, sizeof(uint64_t)),
                             .keys = memory_alloc(window->agent_count, sizeof(uint64_t)),
                             .agents = memory_alloc(window->agent_count, sizeof(Agent))};
    if (!annealing->locked_until || !annealing->closed || !annealing->keys || !annealing->agents) {
        annealing_free(annealing);
        return NULL;
    }
    return annealing;
}

static void worker_free(Worker *worker) {
    if (worker) {
        path_search_free(&worker->search);
        memory_free(worker);
    }
}

void annealing_free(Annealing *annealing) {
    if (annealing) {
        for (size_t i = 0; i < MOST_STRIPS; i++) {
            worker_free(annealing->workers[i]);
        }
        memory_free(annealing->locked_until);
        memory_free(annealing->closed);
        memory_free(annealing->keys);
        memory_free(annealing->agents);
        memory_free(annealing);
    }
}

static bool ensure_workers(Annealing *annealing, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (annealing->workers[i]) {
            continue;
        }
        Worker *worker = memory_alloc(1, sizeof *worker);
        if (!worker) {
            return false;
        }
        worker->chain.count = worker->chain.drafted = 0;
        worker->search = (PathSearch){.window = annealing->window,
                                      .locked_until = annealing->locked_until,
                                      .closed = annealing->closed,
                                      .rng = {rng_next(&annealing->rng)}};
        if (!path_search_init(&worker->search)) {
            worker_free(worker);
            return false;
        }
        annealing->workers[i] = worker;
    }
    return true;
}

static uint64_t scaled(const Window *window, uint64_t cost) {
    return window->roadmap->heading_bits > 0 ? TURNING_SCALE * cost : cost;
}

static unsigned first_free_step(const Window *window, Agent agent) {
    return window->itineraries[agent].fixed + 1U;
}

/* Takes the agent's path out of the window, and adds the agent to the chain. */
static bool eject(Worker *worker, Agent agent) {
    const Window *window = worker->search.window;
    Chain *chain = &worker->chain;
    if (agent == NO_AGENT) {
        return true;
    }
    if (chain->count == LONGEST_CHAIN) {
        return false;
    }
    chain->agents[chain->count++] = agent;
    worker->search.locked_until[agent] = ALWAYS_LOCKED;
    window_mark(window, window_path(window, agent), first_free_step(window, agent), NO_AGENT);
    return true;
}

/* Finds a path for the chain's next agent, and ejects those in its way. */
static bool draft_next(Worker *worker, PathQuery query) {
    const Window *window = worker->search.window;
    Chain *chain = &worker->chain;
    Pose *draft = chain->drafts[chain->drafted];
    query.agent = chain->agents[chain->drafted];
    if (!path_search_run(&worker->search, query, draft, &chain->costs[chain->drafted])) {
        return false;
    }
    unsigned first = first_free_step(window, query.agent);
    for (unsigned step = first; step <= window->length; step++) {
        const Agent *from = window_occupants(window, draft[step - 1]);
        const Agent *to = window_occupants(window, draft[step]);
        if (!eject(worker, to[step]) || !eject(worker, swapped_agent(from, to, step))) {
            return false;
        }
    }
    window_mark(window, draft, first, query.agent);
    chain->drafted++;
    return true;
}

/* Whether the move that ends at `step` is one of a ring. The agent that enters the cell left is
 * followed back. A ring that may pass outside the strip counts as one. */
static bool is_in_ring(const Worker *worker, const Pose *draft, unsigned step) {
    const Window *window = worker->search.window;
    const Chain *chain = &worker->chain;
    const Agent *start = window_occupants(window, draft[step]);
    const Agent *left = window_occupants(window, draft[step - 1]);
    if (left == start || start[step - 1] == NO_AGENT) {
        return false;
    }
    while (left != start && left[step] != NO_AGENT) {
        const Pose *path = window_path(window, left[step]);
        for (size_t i = 0; i < chain->drafted; i++) {
            path = chain->agents[i] == left[step] ? chain->drafts[i] : path;
        }
        if (!strip_has(worker->search.strip, window->roadmap, path[step - 1])) {
            return true;
        }
        left = window_occupants(window, path[step - 1]);
    }
    return left == start;
}

static bool makes_ring(const Worker *worker) {
    const Window *window = worker->search.window;
    const Chain *chain = &worker->chain;
    for (size_t i = 0; window->forbids_cycles && i < chain->drafted; i++) {
        for (unsigned step = first_free_step(window, chain->agents[i]); step <= window->length;
             step++) {
            if (is_in_ring(worker, chain->drafts[i], step)) {
                return true;
            }
        }
    }
    return false;
}

static void keep_drafts(Worker *worker) {
    const Window *window = worker->search.window;
    const Chain *chain = &worker->chain;
    for (size_t i = 0; i < chain->drafted; i++) {
        Agent agent = chain->agents[i];
        memcpy(window_path(window, agent), chain->drafts[i], (window->length + 1) * sizeof(Pose));
        window->itineraries[agent].cost = chain->costs[i];
    }
}

/* Puts back the old paths of the chain's agents from the `first` on. */
static void undo_drafts(Worker *worker, size_t first) {
    const Window *window = worker->search.window;
    const Chain *chain = &worker->chain;
    for (size_t i = 0; i < chain->drafted; i++) {
        window_mark(window, chain->drafts[i], first_free_step(window, chain->agents[i]), NO_AGENT);
    }
    for (size_t i = first; i < chain->count; i++) {
        Agent agent = chain->agents[i];
        window_mark(window, window_path(window, agent), first_free_step(window, agent), agent);
    }
}

static void end_chain(Worker *worker) {
    Chain *chain = &worker->chain;
    for (size_t i = 0; i < chain->count; i++) {
        Agent agent = chain->agents[i];
        worker->search.locked_until[agent] = worker->search.window->itineraries[agent].fixed;
    }
    worker->search.work += 4 * chain->count;
    chain->count = chain->drafted = 0;
}

/* The chain is kept if it raises the cost by at most `allowance`. */
static void try_chain(Worker *worker, Agent first, uint32_t allowance) {
    const Window *window = worker->search.window;
    Chain *chain = &worker->chain;
    Rng *rng = &worker->search.rng;
    uint32_t penalty = LEAST_PENALTY + rng_below(rng, scaled(window, PENALTY_RANGE));
    int64_t slack = allowance;
    bool ok = eject(worker, first);
    while (ok && chain->drafted < chain->count) {
        slack += window->itineraries[chain->agents[chain->drafted]].cost;
        size_t places = chain->count < USUAL_CHAIN ? USUAL_CHAIN - chain->count : 0;
        ok = draft_next(
            worker,
            (PathQuery){.bound = slack < MOST_PATH_COST ? (uint32_t)slack : MOST_PATH_COST - 1,
                        .penalty = penalty,
                        .most_displaced =
                            (unsigned)(places < MOST_DISPLACED ? places : MOST_DISPLACED)});
        slack -= ok ? chain->costs[chain->drafted - 1] : 0;
    }
    if (ok && !makes_ring(worker)) {
        keep_drafts(worker);
    } else {
        undo_drafts(worker, 0);
    }
    end_chain(worker);
}

static MazedStatus work_on_strip(void *data, size_t part, const MazedContext *context) {
    const Annealing *annealing = data;
    const Window *window = annealing->window;
    Worker *worker = annealing->workers[part];
    PathSearch *search = &worker->search;
    uint64_t until_ns = clock_now_ns() + ROUND_NS;
    until_ns = until_ns < annealing->until_ns ? until_ns : annealing->until_ns;
    uint64_t most_work = annealing->work_per_agent * worker->agent_count;
    search->work = 0;
    size_t chains = 0;
    do {
        worker->has_delay = false;
        shuffle_agents(worker->agents, worker->agent_count, &search->rng);
        for (size_t i = 0; i < worker->agent_count; i++) {
            if (window->itineraries[worker->agents[i]].cost == 0) {
                continue;
            }
            worker->has_delay = true;
            try_chain(worker, worker->agents[i],
                      rng_below(&search->rng, annealing->temperature + 1));
            if (most_work > 0
                    ? search->work >= most_work
                    : ++chains % CHAINS_PER_CLOCK_READING == 0 && clock_now_ns() >= until_ns) {
                return stop_check(context->stop);
            }
        }
    } while (worker->has_delay);
    return MAZED_OK;
}

/* Cuts the map into strips with about as many agents in each. An agent whose path crosses a cut is
 * locked for the round. */
static void cut_strips(Annealing *annealing, size_t count) {
    const Window *window = annealing->window;
    const Roadmap *roadmap = window->roadmap;
    size_t agents = window->agent_count;
    uint32_t rows = (uint32_t)roadmap->rows;
    bool is_of_rows =
        count > 1 && rng_below(&annealing->rng, rows + (uint32_t)roadmap->cols) < rows;
    uint64_t *keys = annealing->keys;
    for (size_t agent = 0; agent < agents; agent++) {
        keys[agent] = (uint64_t)strip_coordinate(roadmap, is_of_rows, window_path(window, agent)[0])
                          << 32 |
                      agent;
    }
    if (count > 1) {
        sort_keys(keys, agents);
    }
    size_t share = agents / count;
    size_t shift = rng_below(&annealing->rng, share / 2 + 1);
    size_t at = 0;
    uint32_t first = 0;
    for (size_t i = 0; i < count; i++) {
        Worker *worker = annealing->workers[i];
        uint32_t end = i + 1 < count ? (uint32_t)(keys[(i + 1) * share - share / 4 + shift] >> 32)
                                     : UINT32_MAX;
        Strip strip = worker->search.strip = (Strip){is_of_rows, first, end - first};
        worker->agents = annealing->agents + at;
        worker->agent_count = 0;
        for (; at < agents && keys[at] >> 32 < end; at++) {
            Agent agent = (Agent)keys[at];
            bool is_inside = true;
            for (unsigned step = 1; count > 1 && step <= window->length; step++) {
                is_inside &= strip_has(strip, roadmap, window_path(window, agent)[step]);
            }
            annealing->locked_until[agent] =
                is_inside ? window->itineraries[agent].fixed : ALWAYS_LOCKED;
            worker->agents[worker->agent_count] = agent;
            worker->agent_count += is_inside;
        }
        first = end;
    }
}

static MazedStatus run_round(Annealing *annealing, size_t strips, const MazedContext *context) {
    if (!ensure_workers(annealing, strips)) {
        return MAZED_NO_MEMORY;
    }
    cut_strips(annealing, strips);
    return team_run(context, work_on_strip, annealing, strips);
}

static bool has_delay(const Window *window) {
    bool found = false;
    for (size_t agent = 0; !found && agent < window->agent_count; agent++) {
        found = window->itineraries[agent].cost > 0;
    }
    return found;
}

/* A strip must be several paths wide, or few agents are free to move in it. */
static size_t strip_count(const Window *window) {
    size_t side = (size_t)(window->roadmap->rows + window->roadmap->cols) / 2;
    size_t count = window->agent_count / 2 >= AGENTS_PER_STRIP ? 2 : 1;
    while (count < MOST_STRIPS && window->agent_count >= 4 * count * AGENTS_PER_STRIP &&
           side >= 8 * count * window->length) {
        count *= 2;
    }
    return count;
}

MazedStatus annealing_run(Annealing *annealing, uint64_t until_ns, const MazedContext *context) {
    const Window *window = annealing->window;
    uint64_t start_ns = clock_now_ns();
    MazedStatus status = MAZED_OK;
    annealing->work_per_agent = 0;
    annealing->until_ns = until_ns;
    for (uint64_t now_ns = start_ns;
         status == MAZED_OK && now_ns < until_ns && has_delay(window) && blocking_yield(until_ns);
         now_ns = clock_now_ns()) {
        annealing->temperature = (uint32_t)(scaled(window, FIRST_TEMPERATURE) *
                                            (until_ns - now_ns) / (until_ns - start_ns));
        status = run_round(annealing, context->team ? strip_count(window) : 1, context);
    }
    if (status == MAZED_ABANDONED) {
        return status;
    }
    annealing->temperature = 0;
    size_t work =
        (size_t)(window->roadmap->heading_bits > 0 ? 2 : 1) * QUICK_WORK / window->agent_count;
    annealing->work_per_agent = work < LEAST_QUICK_WORK  ? LEAST_QUICK_WORK
                                : work > MOST_QUICK_WORK ? MOST_QUICK_WORK
                                                         : work;
    return run_round(annealing, 1, context);
}

/* Whether the agent can stand still without being run over. */
static bool can_stay(const Window *window, Agent agent) {
    const Pose *path = window_path(window, agent);
    bool can = true;
    for (unsigned step = first_free_step(window, agent); can && step <= window->length; step++) {
        can = window_occupants(window, path[step])[step] == NO_AGENT;
    }
    return can;
}

/* Marks the fixed steps, and the paths of those that can stand still. Lists the others. */
static size_t place_those_who_stay(Annealing *annealing, Agent *trapped) {
    const Window *window = annealing->window;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        rollout_stand_still(window, (Agent)agent);
        const Itinerary *itinerary = &window->itineraries[agent];
        annealing->locked_until[agent] = itinerary->fixed;
        for (unsigned step = 0; step <= itinerary->fixed; step++) {
            Agent *occupant = &window_occupants(window, window_path(window, agent)[step])[step];
            if (*occupant != NO_AGENT) {
                *trapped = step > itinerary->committed_count ? (Agent)agent : *occupant;
            }
            *occupant = (Agent)agent;
        }
    }
    size_t count = 0;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        if (can_stay(window, (Agent)agent)) {
            window_mark(window, window_path(window, agent), first_free_step(window, (Agent)agent),
                        (Agent)agent);
        } else {
            annealing->agents[count++] = (Agent)agent;
        }
    }
    return count;
}

/* The agents that were placed last. Locking some of them keeps two from displacing each other for
 * ever, where a third must give way. */
typedef struct {
    Agent agents[LONGEST_TABU];
    size_t count;
} TabuList;

static void lock_tabu(Annealing *annealing, const TabuList *tabu, size_t count, bool is_locked) {
    for (size_t i = 0; i < count; i++) {
        Agent agent = tabu->agents[(tabu->count - 1 - i) % LONGEST_TABU];
        annealing->locked_until[agent] =
            is_locked ? ALWAYS_LOCKED : annealing->window->itineraries[agent].fixed;
    }
}

/* Gives a random one of the `count` waiting agents a path, and those that it displaces then wait.
 * Returns the agent if it has no path even with nobody locked, and otherwise NO_AGENT. */
static Agent reroute_one(Annealing *annealing, TabuList *tabu, size_t *count) {
    Worker *worker = annealing->workers[0];
    Chain *chain = &worker->chain;
    Rng *rng = &worker->search.rng;
    Agent *waiting = annealing->agents;
    size_t drawn = rng_below(rng, *count);
    Agent agent = chain->agents[chain->count++] = waiting[drawn];
    size_t locked = rng_below(rng, (tabu->count < LONGEST_TABU ? tabu->count : LONGEST_TABU) + 1);
    lock_tabu(annealing, tabu, locked, true);
    PathQuery query = {.bound = MOST_PATH_COST, .most_displaced = LONGEST_CHAIN - 1};
    query.penalty = 1U << rng_below(rng, 8);
    query.ignores_delay = rng_below(rng, 2);
    bool has_path = draft_next(worker, query);
    if (!has_path && locked == 0 && chain->count == 1) {
        query.may_lose_goal = true;
        has_path = draft_next(worker, query);
    }
    lock_tabu(annealing, tabu, locked, false);
    if (has_path && !makes_ring(worker)) {
        keep_drafts(worker);
        tabu->agents[tabu->count++ % LONGEST_TABU] = agent;
        waiting[drawn] = waiting[--*count];
        memcpy(waiting + *count, chain->agents + 1, (chain->count - 1) * sizeof(Agent));
        *count += chain->count - 1;
    } else {
        undo_drafts(worker, 1);
    }
    end_chain(worker);
    return has_path || locked > 0 ? NO_AGENT : agent;
}

/* This is rip-up and reroute. */
MazedStatus annealing_clear_the_way(Annealing *annealing, const MazedStop *stop, Agent *trapped) {
    const Window *window = annealing->window;
    if (!ensure_workers(annealing, 1)) {
        return MAZED_NO_MEMORY;
    }
    annealing->workers[0]->search.strip = (Strip){.size = UINT32_MAX};
    *trapped = NO_AGENT;
    size_t count = place_those_who_stay(annealing, trapped);
    size_t tries = CLEARING_TRIES * (window->agent_count + CLEARING_TRIES);
    TabuList tabu = {0};
    MazedStatus status = MAZED_OK;
    for (; count > 0 && *trapped == NO_AGENT && status == MAZED_OK; status = stop_check(stop)) {
        *trapped = tries-- > 0 ? reroute_one(annealing, &tabu, &count) : annealing->agents[0];
    }
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        window->itineraries[agent].known = (uint8_t)window->length;
    }
    window_clear_occupants(window);
    return status;
}
