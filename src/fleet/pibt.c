/* An agent takes its best free vertex. One that stands there must then choose next, and if that
 * one cannot move, the first tries its second best. Two refinements:
 *
 * - Of equally good vertices, it takes the one least in the way of its neighbours (Okumura and
 *   Nagai, "Lightweight and Effective Preference Construction in PIBT", SoCS 2025).
 * - Pushing gets nowhere when two must change places in a corridor. So the pusher backs out to a
 *   junction and pulls the other after it (Okumura, "Improving LaCAM for Scalable Eventually
 *   Optimal Multi-Agent Pathfinding", IJCAI 2023), if no one-way move forbids that:
 *
 *         . . a b B A     . a b . B A     . b . . B A     b a . . B A
 *         # . # # # #     # . # # # #     # a # # # #     # . # # # #
 */
#include "fleet/pibt.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"

typedef struct {
    Agent now;
    Agent next;
} Occupants;

/* The least is preferred. From the top: the rank, the hindrance, noise, and the vertex. */
typedef uint64_t Candidate;

enum { RANK_SHIFT = 47, HINDRANCE_SHIFT = 44, NOISE_SHIFT = 32, MOST_HINDRANCE = 7 };

/* An agent that is choosing. */
typedef struct {
    Agent agent;
    Agent pulled; /* follows it if it gets its first choice; or NO_AGENT */
    uint32_t count;
    uint32_t tried;
    Candidate *candidates;
} Choice;

struct Pibt {
    const Instance *instance;
    const PibtGuide *guide; /* NULL: the instance's distances guide the agents */
    const Edges *edges;
    Rng rng;
    Occupants *occupants; /* by vertex; nobody between steps */
    Choice *stack;
    Candidate *candidates; /* of all on the stack */
    Vertex *options;       /* of the agent on top */
    Vertex *onward;        /* of a vertex of a corridor */
    Agent *neighbours;
    const Vertex *from;
    Vertex *to;
    uint64_t work;
};

static bool is_closer(const Pibt *pibt, Agent agent, Vertex from, Vertex to) {
    const PibtGuide *guide = pibt->guide;
    return guide ? guide->is_closer(guide, agent, from, to)
                 : agent_rise(pibt->instance, agent, from, to) < 0;
}

/* Of the agent's next move. */
static uint32_t rank_of(const Pibt *pibt, Agent agent, Vertex to) {
    if (pibt->guide) {
        return pibt->guide->rank(pibt->guide, agent, to);
    }
    return (uint32_t)(agent_rise(pibt->instance, agent, pibt->from[agent], to) + 1);
}

static bool leads(const Pibt *pibt, Vertex from, Vertex to) {
    return pibt->instance->graph.is_symmetric || edges_way(pibt->edges, from, to) != NO_WAY;
}

/* Counts the ways on from `vertex` for one who came from `behind`, and gives the last. A dead end
 * that holds an agent on its goal is no way. */
static size_t ways_on(Pibt *pibt, Vertex behind, Vertex vertex, Vertex *way) {
    Vertex *beyond = pibt->onward + pibt->instance->graph.most_neighbours + 1;
    size_t count = edges_from(pibt->edges, vertex, pibt->onward);
    size_t ways = 0;
    pibt->work += count;
    for (size_t i = 0; i < count; i++) {
        Vertex next = pibt->onward[i];
        Agent there = pibt->occupants[next].now;
        bool is_home = there != NO_AGENT && pibt->instance->goals[there] == next;
        if (next != behind && !(is_home && edges_from(pibt->edges, next, beyond) <= 1)) {
            *way = next;
            ways++;
        }
    }
    return ways;
}

/* Whether the pusher, at `behind`, would push the other from `ahead` along a corridor with no
 * junction, only for the other to want to come back, or to be left standing in the way. */
static bool must_swap(Pibt *pibt, Agent pusher, Agent other, Vertex behind, Vertex ahead) {
    Vertex goal = pibt->instance->goals[pusher];
    while (behind != goal && is_closer(pibt, pusher, behind, ahead)) {
        Vertex way = NO_VERTEX;
        size_t ways = ways_on(pibt, behind, ahead, &way);
        if (ways >= 2) {
            return false;
        }
        if (ways == 0) {
            break;
        }
        behind = ahead;
        ahead = way;
    }
    if (!leads(pibt, ahead, behind)) {
        return false;
    }
    bool is_dead_end = behind != goal && is_closer(pibt, pusher, behind, ahead);
    if (pibt->instance->goals[other] == NO_VERTEX) {
        return is_dead_end;
    }
    return is_closer(pibt, other, ahead, behind) && (behind == goal || is_dead_end);
}

/* Whether backing away from `follower` leads to a junction. */
static bool can_back_out(Pibt *pibt, Vertex follower, Vertex leader) {
    Vertex start = follower;
    for (size_t left = (size_t)pibt->instance->graph.tile_count * TILE_CELLS;
         leader != start && left > 0; left--) {
        Vertex way = NO_VERTEX;
        size_t ways = leads(pibt, leader, follower) ? ways_on(pibt, follower, leader, &way) : 0;
        if (ways != 1) {
            return ways >= 2;
        }
        follower = leader;
        leader = way;
    }
    return false;
}

/* The agent that this one should make way for and pull, instead of going to `best`: the one ahead,
 * or one behind that would otherwise have to swap with it after the move. */
static Agent swap_partner(Pibt *pibt, Agent agent, Vertex best, size_t neighbour_count) {
    Vertex here = pibt->from[agent];
    Agent ahead = pibt->occupants[best].now;
    Agent partner = NO_AGENT;
    if (best == here) {
        return NO_AGENT;
    }
    if (ahead != NO_AGENT && pibt->to[ahead] == NO_VERTEX &&
        must_swap(pibt, agent, ahead, here, best)) {
        partner = ahead;
    }
    for (size_t i = 0; partner == NO_AGENT && i < neighbour_count; i++) {
        Agent behind = pibt->neighbours[i];
        if (behind != ahead && must_swap(pibt, behind, agent, here, best)) {
            partner = behind;
        }
    }
    bool can_pull = partner != NO_AGENT && leads(pibt, pibt->from[partner], here) &&
                    can_back_out(pibt, best, here);
    return can_pull ? partner : NO_AGENT;
}

/* How many neighbours would find the agent in their way again, after moving to where it is. */
static uint64_t hindrance(const Pibt *pibt, Vertex here, Vertex to, size_t neighbour_count) {
    uint32_t hindered = 0;
    for (size_t i = 0; i < neighbour_count; i++) {
        Agent other = pibt->neighbours[i];
        hindered += (pibt->from[other] != to) & is_closer(pibt, other, here, to);
    }
    return hindered < MOST_HINDRANCE ? hindered : MOST_HINDRANCE;
}

static void insert_sorted(Choice *choice, Candidate candidate) {
    size_t at = choice->count++;
    for (; at > 0 && choice->candidates[at - 1] > candidate; at--) {
        choice->candidates[at] = choice->candidates[at - 1];
    }
    choice->candidates[at] = candidate;
}

/* Farthest first. A search needs chance to decide among equals, or its swaps go round in circles.
 * A guided agent gets no second try, so it keeps out of the way. */
static void prefer_retreat(const Pibt *pibt, Choice *choice) {
    uint64_t ignored = pibt->guide ? 0 : (uint64_t)MOST_HINDRANCE << HINDRANCE_SHIFT;
    size_t count = choice->count;
    choice->count = 0;
    for (size_t i = 0; i < count; i++) {
        insert_sorted(choice, (choice->candidates[i] ^ UINT64_MAX << RANK_SHIFT) & ~ignored);
    }
}

static void start_choice(Pibt *pibt, Choice *choice, Agent agent, Candidate *candidates) {
    Vertex here = pibt->from[agent];
    size_t count = edges_options(pibt->edges, here, pibt->options);
    size_t neighbour_count = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        Agent other = pibt->occupants[pibt->options[i]].now;
        pibt->neighbours[neighbour_count] = other;
        neighbour_count += other != NO_AGENT;
    }
    *choice = (Choice){.agent = agent, .candidates = candidates};
    uint64_t noise = rng_next(&pibt->rng);
    for (size_t i = 0; i < count; i++, noise = noise >> 12 | noise << 52) {
        Vertex to = pibt->options[i];
        uint32_t rank = rank_of(pibt, agent, to);
        if (rank != PIBT_BARRED) {
            insert_sorted(choice, (uint64_t)rank << RANK_SHIFT |
                                      hindrance(pibt, here, to, neighbour_count)
                                          << HINDRANCE_SHIFT |
                                      (noise & 0xfff) << NOISE_SHIFT | to);
        }
    }
    pibt->work += count * count;
    bool may_pull = neighbour_count > 0 && !(pibt->guide && pibt->guide->only_pushes);
    choice->pulled =
        may_pull ? swap_partner(pibt, agent, (Vertex)candidates[0], neighbour_count) : NO_AGENT;
    if (choice->pulled != NO_AGENT) {
        prefer_retreat(pibt, choice);
    }
}

static void reserve(Pibt *pibt, Agent agent, Vertex vertex) {
    pibt->occupants[vertex].next = agent;
    pibt->to[agent] = vertex;
}

/* Whether the move would swap two agents, or close a longer cycle that the guide forbids. */
static bool closes_cycle(const Pibt *pibt, Agent agent, Vertex vertex) {
    bool looks_further = pibt->guide && pibt->guide->forbids_cycles;
    Agent ahead = pibt->occupants[vertex].now;
    while (ahead != NO_AGENT && pibt->to[ahead] != pibt->from[agent]) {
        if (!looks_further || pibt->to[ahead] == NO_VERTEX ||
            pibt->to[ahead] == pibt->from[ahead]) {
            return false;
        }
        ahead = pibt->occupants[pibt->to[ahead]].now;
    }
    return ahead != NO_AGENT;
}

static bool is_free_for(const Pibt *pibt, Agent agent, Vertex vertex) {
    return pibt->occupants[vertex].next == NO_AGENT && !closes_cycle(pibt, agent, vertex);
}

bool pibt_fix(Pibt *pibt, Agent agent, Vertex vertex) {
    bool is_free = is_free_for(pibt, agent, vertex);
    if (is_free) {
        reserve(pibt, agent, vertex);
    }
    return is_free;
}

/* Reserves the next candidate that collides with no move made so far, or NO_VERTEX. */
static Vertex try_next(Pibt *pibt, Choice *choice) {
    pibt->to[choice->agent] = NO_VERTEX;
    while (choice->tried < choice->count) {
        Vertex vertex = (Vertex)choice->candidates[choice->tried++];
        if (pibt_fix(pibt, choice->agent, vertex)) {
            return vertex;
        }
    }
    return NO_VERTEX;
}

static void pull(Pibt *pibt, const Choice *choice) {
    Vertex left = pibt->from[choice->agent];
    if (choice->pulled != NO_AGENT && choice->tried == 1 && pibt->to[choice->pulled] == NO_VERTEX &&
        rank_of(pibt, choice->pulled, left) != PIBT_BARRED) {
        pibt_fix(pibt, choice->pulled, left);
    }
}

/* Moves the agent and all that it pushes. */
static bool move_agent(Pibt *pibt, Agent agent) {
    size_t depth = 1;
    start_choice(pibt, pibt->stack, agent, pibt->candidates);
    while (depth > 0) {
        Choice *top = &pibt->stack[depth - 1];
        Vertex vertex = try_next(pibt, top);
        if (vertex == NO_VERTEX) {
            reserve(pibt, top->agent, pibt->from[top->agent]);
            depth--;
            continue;
        }
        Agent pushed = pibt->occupants[vertex].now;
        if (pushed == NO_AGENT || pibt->to[pushed] != NO_VERTEX) {
            while (depth > 0) {
                pull(pibt, &pibt->stack[--depth]);
            }
            return true;
        }
        start_choice(pibt, &pibt->stack[depth++], pushed, top->candidates + top->count);
    }
    return false;
}

void pibt_begin(Pibt *pibt, const Vertex *from, Vertex *to) {
    pibt->from = from;
    pibt->to = to;
    pibt->work = pibt->instance->count;
    for (size_t agent = 0; agent < pibt->instance->count; agent++) {
        pibt->occupants[from[agent]].now = (Agent)agent;
        to[agent] = NO_VERTEX;
    }
}

bool pibt_choose(Pibt *pibt, Agent agent) {
    if (pibt->to[agent] != NO_VERTEX) {
        return true;
    }
    Vertex here = pibt->from[agent];
    Vertex goal = pibt->instance->goals[agent];
    bool stays = here == goal || goal == NO_VERTEX;
    return (stays && pibt_fix(pibt, agent, here)) || move_agent(pibt, agent);
}

uint64_t pibt_end(Pibt *pibt) {
    for (size_t agent = 0; agent < pibt->instance->count; agent++) {
        pibt->occupants[pibt->from[agent]].now = NO_AGENT;
        pibt->occupants[pibt->to[agent]].next = NO_AGENT;
    }
    return pibt->work;
}

Pibt *pibt_new(const Instance *instance, const PibtGuide *guide, uint64_t seed) {
    const FleetGraph *graph = &instance->graph;
    size_t vertices = (size_t)graph->tile_count * TILE_CELLS;
    size_t options = graph->most_neighbours + 1;
    size_t candidates = instance->count * (STRAIGHT_DIRECTIONS + 1) + graph->jump_count;
    Pibt *pibt = memory_alloc(1, sizeof *pibt);
    if (!pibt) {
        return NULL;
    }
    *pibt = (Pibt){.instance = instance,
                   .guide = guide,
                   .edges = &graph->forward,
                   .rng = {seed},
                   .occupants = memory_alloc(vertices, sizeof(Occupants)),
                   .stack = memory_alloc(instance->count, sizeof(Choice)),
                   .candidates = memory_alloc(candidates, sizeof(Candidate)),
                   .options = memory_alloc(options, sizeof(Vertex)),
                   .onward = memory_alloc(2 * options, sizeof(Vertex)),
                   .neighbours = memory_alloc(options, sizeof(Agent))};
    if (!pibt->occupants || !pibt->stack || !pibt->candidates || !pibt->options || !pibt->onward ||
        !pibt->neighbours) {
        pibt_free(pibt);
        return NULL;
    }
    memset(pibt->occupants, 0xff, vertices * sizeof(Occupants));
    return pibt;
}

void pibt_free(Pibt *pibt) {
    if (pibt) {
        memory_free(pibt->occupants);
        memory_free(pibt->stack);
        memory_free(pibt->candidates);
        memory_free(pibt->options);
        memory_free(pibt->onward);
        memory_free(pibt->neighbours);
        memory_free(pibt);
    }
}
