#include "fleet/shift/rollout.h"

#include "base/memory.h"
#include "fleet/pibt.h"

enum {
    ORDER_BUCKETS = 256,
    WAIT_RANK_HALVES = 5, /* a wait ranks with a detour of so many halves of its weight */
};

struct Rollout {
    PibtGuide guide; /* first, so that it leads to the rest */
    Window *window;
    Instance instance; /* its sources and goals are those of the step in hand */
    Pibt *pibt;
    unsigned step; /* from which the agents are moving */
    Agent leader;  /* the one that is pushing, while the guide says `only_pushes` */
    Vertex *targets;
    Progress *progress;
    Agent *order;
};

static const CostTable *table_of(const Rollout *rollout, Agent agent) {
    return rollout->window->itineraries[agent].legs[rollout->progress[agent].leg].table;
}

/* The arc to take now in order to get to a neighbouring vertex: the move, or else a turn. */
typedef struct {
    Pose next;
    Pose end;
    uint32_t weight; /* of all the turns and the move */
} Approach;

static Approach approach(const Roadmap *roadmap, Pose pose, Vertex vertex) {
    const ArcLists *forward = &roadmap->forward;
    Place place = roadmap->place_at[vertex];
    static const uint8_t TURNS_BY_PREFERENCE[] = {0, 3, 1, 2};
    for (size_t i = 0;; i++) {
        unsigned turns = TURNS_BY_PREFERENCE[i];
        Pose facing = (pose & ~3U) | (pose + turns) % 4;
        for (const Arc *arc = arcs_begin(forward, facing); arc < arcs_end(forward, facing); arc++) {
            if (pose_place(roadmap, arc->other) != place) {
                continue;
            }
            if (turns == 0) {
                return (Approach){arc->other, arc->other, arc->weight};
            }
            const Arc *turn = arcs_end(forward, pose) - (turns == 1 ? 1 : 2);
            return (Approach){turn->other, arc->other,
                              arc->weight + turn->weight * (turns == 2 ? 2U : 1U)};
        }
    }
}

static uint32_t least_cost_at(const Roadmap *roadmap, const CostTable *table, Vertex vertex) {
    Pose first = roadmap->place_at[vertex] << roadmap->heading_bits;
    uint32_t least = cost_table_at(table, first);
    for (Pose pose = first + 1; pose < first + (1U << roadmap->heading_bits); pose++) {
        uint32_t cost = cost_table_at(table, pose);
        least = cost < least ? cost : least;
    }
    return least;
}

static bool is_closer(const PibtGuide *guide, Agent agent, Vertex from, Vertex to) {
    const Rollout *rollout = (const Rollout *)guide;
    const Roadmap *roadmap = rollout->window->roadmap;
    const CostTable *table = table_of(rollout, agent);
    return table && least_cost_at(roadmap, table, to) < least_cost_at(roadmap, table, from);
}

/* One that a leader pushes gets out of its way first of all. Then it takes a free cell, and keeps
 * to the way that it faces, so the line of pushed agents is short and stays the same while they
 * turn. */
static uint32_t rank_when_pushed(const Rollout *rollout, Vertex from, Vertex to, Approach way) {
    bool is_in_the_way = is_closer(&rollout->guide, rollout->leader, from, to);
    bool is_taken = window_occupants(rollout->window, way.end)[rollout->step] != NO_AGENT;
    return 4 * (uint32_t)is_in_the_way + 2 * (uint32_t)is_taken + (way.next != way.end);
}

static uint32_t rank_move(const PibtGuide *guide, Agent agent, Vertex to) {
    const Rollout *rollout = (const Rollout *)guide;
    const CostTable *table = table_of(rollout, agent);
    Pose pose = window_path(rollout->window, agent)[rollout->step];
    if (to == rollout->instance.sources[agent]) {
        return WAIT_RANK_HALVES *
               wait_regret(rollout->window->roadmap, table, (Progress){0}, pose) / 2;
    }
    Approach way = approach(rollout->window->roadmap, pose, to);
    uint32_t onward = table ? cost_table_at(table, way.end) : 0;
    if (onward == UNREACHABLE) {
        return PIBT_BARRED;
    }
    if (guide->only_pushes && agent != rollout->leader) {
        return rank_when_pushed(rollout, rollout->instance.sources[agent], to, way);
    }
    uint32_t regret =
        table ? onward + way.weight - cost_table_at(table, pose) : 1U + (way.next != way.end);
    return regret < PIBT_BARRED ? regret : PIBT_BARRED - 1;
}

Rollout *rollout_new(Window *window, uint64_t seed) {
    size_t count = window->agent_count;
    Rollout *rollout = memory_alloc(1, sizeof *rollout);
    if (!rollout) {
        return NULL;
    }
    *rollout = (Rollout){.guide = {rank_move, is_closer, .forbids_cycles = window->forbids_cycles},
                         .window = window,
                         .instance = {.graph = window->roadmap->graph,
                                      .count = count,
                                      .sources = memory_alloc(count, sizeof(Vertex)),
                                      .goals = memory_alloc(count, sizeof(Vertex))},
                         .targets = memory_alloc(count, sizeof(Vertex)),
                         .progress = memory_alloc(count, sizeof(Progress)),
                         .order = memory_alloc(count, sizeof(Agent))};
    rollout->pibt = pibt_new(&rollout->instance, &rollout->guide, seed);
    if (!rollout->instance.sources || !rollout->instance.goals || !rollout->targets ||
        !rollout->progress || !rollout->order || !rollout->pibt) {
        rollout_free(rollout);
        return NULL;
    }
    return rollout;
}

void rollout_free(Rollout *rollout) {
    if (rollout) {
        pibt_free(rollout->pibt);
        memory_free(rollout->instance.sources);
        memory_free(rollout->instance.goals);
        memory_free(rollout->targets);
        memory_free(rollout->progress);
        memory_free(rollout->order);
        memory_free(rollout);
    }
}

static size_t order_bucket(const Window *window, size_t agent) {
    const CostTable *table = window->itineraries[agent].legs[0].table;
    size_t bucket =
        table ? cost_table_at(table, window_path(window, agent)[0]) / STEP_WEIGHT : SIZE_MAX;
    return bucket < ORDER_BUCKETS ? bucket : ORDER_BUCKETS - 1;
}

/* The nearer an agent is to its goal, the sooner it chooses. */
static void sort_agents(Rollout *rollout) {
    const Window *window = rollout->window;
    size_t starts[ORDER_BUCKETS + 1] = {0};
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        starts[order_bucket(window, agent) + 1]++;
    }
    for (size_t bucket = 0; bucket < ORDER_BUCKETS; bucket++) {
        starts[bucket + 1] += starts[bucket];
    }
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        rollout->order[starts[order_bucket(window, agent)]++] = (Agent)agent;
    }
}

/* Where an agent must be after the step, or NO_PLACE if it may choose. */
static Pose forced_pose(const Itinerary *itinerary, Progress progress, const Pose *path,
                        unsigned step) {
    if (step < itinerary->committed_count) {
        return itinerary->committed[step];
    }
    return progress.dwell > 0 ? path[step] : NO_PLACE;
}

/* Gives an agent a move whose pose is known. Its earlier plan ends if that has another. */
static bool fix_pose(Rollout *rollout, Agent agent, Pose pose) {
    Itinerary *itinerary = &rollout->window->itineraries[agent];
    Pose *next = window_path(rollout->window, agent) + rollout->step + 1;
    if (!pibt_fix(rollout->pibt, agent, pose_vertex(rollout->window->roadmap, pose))) {
        return false;
    }
    if (itinerary->known <= rollout->step || *next != pose) {
        itinerary->known = (uint8_t)(rollout->step + 1);
        *next = pose;
    }
    return true;
}

static bool fix_forced_moves(Rollout *rollout) {
    const Window *window = rollout->window;
    bool ok = true;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        Itinerary *itinerary = &window->itineraries[agent];
        Pose pose = forced_pose(itinerary, rollout->progress[agent], window_path(window, agent),
                                rollout->step);
        if (pose != NO_PLACE) {
            ok &= fix_pose(rollout, (Agent)agent, pose);
            itinerary->fixed += itinerary->fixed == rollout->step;
        }
    }
    return ok;
}

/* A leader pushes at the first step to which it is not committed. */
static void move_leaders(Rollout *rollout, RolloutRules rules) {
    const Window *window = rollout->window;
    unsigned step = rollout->step;
    bool has_moved = false;
    rollout->guide.only_pushes = true;
    for (size_t i = 0; i < rules.leader_count; i++) {
        if (window->itineraries[rules.leaders[i]].committed_count == step) {
            rollout->leader = rules.leaders[i];
            pibt_choose(rollout->pibt, rollout->leader);
            has_moved = true;
        }
    }
    rollout->guide.only_pushes = false;
    for (size_t agent = 0; has_moved && agent < window->agent_count; agent++) {
        Itinerary *itinerary = &window->itineraries[agent];
        const Pose *path = window_path(window, agent);
        Vertex target = rollout->targets[agent];
        if (target == NO_VERTEX ||
            forced_pose(itinerary, rollout->progress[agent], path, step) != NO_PLACE) {
            continue;
        }
        bool was_planned = itinerary->known > step && target != rollout->instance.sources[agent] &&
                           target == pose_vertex(window->roadmap, path[step + 1]);
        itinerary->known = was_planned ? itinerary->known : (uint8_t)step;
        itinerary->fixed = (uint8_t)(step + 1);
        itinerary->cost = 0;
    }
}

static void keep_earlier_plans(Rollout *rollout, RolloutRules rules) {
    const Window *window = rollout->window;
    unsigned step = rollout->step;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        Itinerary *itinerary = &window->itineraries[agent];
        const Pose *path = window_path(window, agent);
        if (itinerary->known <= step || rollout->targets[agent] != NO_VERTEX) {
            continue;
        }
        bool is_barred = !rules.keeps_all_plans && !window->roadmap->graph.is_symmetric &&
                         step_regret(window, itinerary, rollout->progress[agent], path[step],
                                     path[step + 1]) == BARRED_REGRET;
        if (is_barred ||
            !pibt_fix(rollout->pibt, (Agent)agent, pose_vertex(window->roadmap, path[step + 1]))) {
            itinerary->known = (uint8_t)step;
        }
    }
}

/* An agent that stays stops the one that was to follow it, and so on down the line. Returns false
 * if that comes to a committed move. */
static bool stop_followers(const Rollout *rollout, Agent agent) {
    const Window *window = rollout->window;
    unsigned step = rollout->step;
    for (;;) {
        Agent *occupant = &window_occupants(window, window_path(window, agent)[step])[step + 1];
        Agent follower = *occupant;
        *occupant = agent;
        if (follower == NO_AGENT || follower == agent) {
            return true;
        }
        Itinerary *itinerary = &window->itineraries[follower];
        if (step < itinerary->committed_count) {
            return false;
        }
        itinerary->known = (uint8_t)step;
        window_path(window, follower)[step + 1] = window_path(window, follower)[step];
        agent = follower;
    }
}

/* Turns the targets into poses. One that must turn first stays where it is. */
static bool settle_moves(Rollout *rollout) {
    const Window *window = rollout->window;
    const Roadmap *roadmap = window->roadmap;
    unsigned step = rollout->step;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        Pose *path = window_path(window, agent);
        Vertex target = rollout->targets[agent];
        if (window->itineraries[agent].known <= step) {
            path[step + 1] = target == rollout->instance.sources[agent]
                                 ? path[step]
                                 : approach(roadmap, path[step], target).next;
        }
        if (pose_place(roadmap, path[step + 1]) != pose_place(roadmap, path[step])) {
            window_occupants(window, path[step + 1])[step + 1] = (Agent)agent;
        }
    }
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        const Pose *path = window_path(window, agent);
        if (pose_place(roadmap, path[step + 1]) == pose_place(roadmap, path[step]) &&
            !stop_followers(rollout, (Agent)agent)) {
            return false;
        }
    }
    return true;
}

static bool is_in_corridor(const Roadmap *roadmap, Pose pose) {
    Vertex vertex = pose_vertex(roadmap, pose);
    const FleetTile *tile = &roadmap->graph.forward.tiles[vertex_tile(vertex)];
    unsigned exits = 0;
    for (Direction side = DOWN; side <= LEFT; side++) {
        exits += (tile->exits[side] & vertex_bit(vertex)) != 0;
    }
    return exits <= 2;
}

static void record_step(Rollout *rollout, RolloutRules rules) {
    const Window *window = rollout->window;
    const Roadmap *roadmap = window->roadmap;
    unsigned step = rollout->step;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        Itinerary *itinerary = &window->itineraries[agent];
        const Pose *path = window_path(window, agent) + step;
        Progress *progress = &rollout->progress[agent];
        if (step == 0 && rules.fixes_corridors && itinerary->fixed == 0 &&
            (is_in_corridor(roadmap, path[0]) || is_in_corridor(roadmap, path[1]))) {
            itinerary->fixed = 1;
        }
        if (step >= itinerary->fixed) {
            itinerary->cost +=
                step_cost(itinerary->weight, step,
                          step_regret(window, itinerary, *progress, path[0], path[1]));
        }
        *progress = progress_after(itinerary, *progress, pose_place(roadmap, path[0]),
                                   pose_place(roadmap, path[1]));
        if (step < itinerary->fixed) {
            itinerary->after_fixed = *progress;
        }
    }
}

static bool make_step(Rollout *rollout, RolloutRules rules) {
    const Window *window = rollout->window;
    const Roadmap *roadmap = window->roadmap;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        Place goal = window->itineraries[agent].legs[rollout->progress[agent].leg].goal;
        rollout->instance.goals[agent] = goal == NO_PLACE ? NO_VERTEX : roadmap->vertices[goal];
        rollout->instance.sources[agent] =
            pose_vertex(roadmap, window_path(window, agent)[rollout->step]);
    }
    pibt_begin(rollout->pibt, rollout->instance.sources, rollout->targets);
    bool ok = fix_forced_moves(rollout);
    move_leaders(rollout, rules);
    keep_earlier_plans(rollout, rules);
    for (size_t i = 0; i < window->agent_count; i++) {
        if (rollout->targets[rollout->order[i]] == NO_VERTEX) {
            pibt_choose(rollout->pibt, rollout->order[i]);
        }
    }
    pibt_end(rollout->pibt);
    return ok && settle_moves(rollout);
}

bool rollout_run(Rollout *rollout, RolloutRules rules) {
    const Window *window = rollout->window;
    sort_agents(rollout);
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        Itinerary *itinerary = &window->itineraries[agent];
        rollout->progress[agent] = itinerary->after_fixed = itinerary->start;
        itinerary->fixed = 0;
        itinerary->cost = 0;
        window_occupants(window, window_path(window, agent)[0])[0] = (Agent)agent;
    }
    for (rollout->step = 0; rollout->step < window->length; rollout->step++) {
        if (!make_step(rollout, rules)) {
            window_clear_occupants(window);
            return false;
        }
        record_step(rollout, rules);
    }
    return true;
}

void rollout_stand_still(const Window *window, Agent agent) {
    Itinerary *itinerary = &window->itineraries[agent];
    Pose *path = window_path(window, agent);
    itinerary->after_fixed = itinerary->start;
    itinerary->fixed = 0;
    for (unsigned step = 0; step < window->length; step++) {
        Pose forced = itinerary->fixed == step
                          ? forced_pose(itinerary, itinerary->after_fixed, path, step)
                          : NO_PLACE;
        path[step + 1] = forced == NO_PLACE ? path[step] : forced;
        if (forced != NO_PLACE) {
            itinerary->after_fixed = progress_after(itinerary, itinerary->after_fixed,
                                                    pose_place(window->roadmap, path[step]),
                                                    pose_place(window->roadmap, forced));
            itinerary->fixed++;
        }
    }
}
