#include "fleet/shift/priority.h"

#include <string.h>

#include "base/memory.h"

enum {
    AGENTS_PER_LEADER = 1024,
    /* An agent is overdue after the first so many steps, and later in a larger fleet. */
    LEAST_OVERDUE_STEPS = 4,
    MOST_OVERDUE_STEPS = 128,
    AGENTS_PER_OVERDUE_STEP = 4,
    HELD_UP_STEPS = 8,
    JAM_SHARE = 3, /* the fleet is jammed once 1 in this many agents is held up */
    USUAL_WEIGHT = 3,
    HIGHEST_WEIGHT = 9,
    GIVE_UP_STEPS = 256, /* a leader then goes to the back, lest a hopeless one keep its place */
};

/* Agents that must turn get twice as long. */
static uint32_t steps_of(const Window *window, size_t steps) {
    return (uint32_t)(window->roadmap->heading_bits > 0 ? 2 * steps : steps);
}

static uint32_t overdue_steps(const Window *window) {
    size_t steps = LEAST_OVERDUE_STEPS + window->agent_count / AGENTS_PER_OVERDUE_STEP;
    return steps_of(window, steps < MOST_OVERDUE_STEPS ? steps : MOST_OVERDUE_STEPS);
}

static Place place_of(const Window *window, size_t agent) {
    return pose_place(window->roadmap, window_path(window, agent)[0]);
}

static bool is_free_to_move(const Itinerary *itinerary) {
    return itinerary->start.dwell == 0;
}

static void note_progress(Priority *priority, const Window *window, size_t agent,
                          uint32_t elapsed) {
    const Itinerary *itinerary = &window->itineraries[agent];
    const GoalLeg *leg = &itinerary->legs[0];
    if (!leg->table || !is_free_to_move(itinerary)) {
        *priority = (Priority){0};
        return;
    }
    uint32_t goal = (uint32_t)roadmap_cell_index(window->roadmap, leg->goal) + 1;
    uint32_t cost = cost_table_at(leg->table, window_path(window, agent)[0]);
    bool is_overdue = priority->waited >= overdue_steps(window);
    if (goal != priority->goal || (cost < priority->best && !is_overdue)) {
        *priority = (Priority){.goal = goal, .best = cost};
        return;
    }
    if (cost < priority->best) {
        *priority = (Priority){.goal = goal, .best = cost, .waited = priority->waited};
    }
    priority->waited += priority->waited < UINT32_MAX - elapsed ? elapsed : 0;
}

static uint32_t cost_to_go(const Window *window, size_t agent) {
    const CostTable *table = window->itineraries[agent].legs[0].table;
    return table ? cost_table_at(table, window_path(window, agent)[0]) : 0;
}

/* In free traffic all agents count the same. The more it jams, the more those count that are near
 * their goals: they are the ones on their way out of the queues. */
static void weigh_agents(const Priority *priorities, const Window *window) {
    double count = (double)window->agent_count;
    double mean_cost = 1;
    double jam = 0;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        mean_cost += cost_to_go(window, agent) / count;
        jam += priorities[agent].waited >= steps_of(window, HELD_UP_STEPS);
    }
    jam = jam * JAM_SHARE < count ? jam * JAM_SHARE / count : 1;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        double nearness = 1 - cost_to_go(window, agent) / (2 * mean_cost);
        double in_jam = 1 + (nearness > 0 ? (HIGHEST_WEIGHT - 1) * nearness * nearness : 0);
        Itinerary *itinerary = &window->itineraries[agent];
        itinerary->weight =
            itinerary->legs[0].table ? (uint8_t)(0.5 + USUAL_WEIGHT * (1 - jam) + in_jam * jam) : 1;
    }
}

/* Lists the overdue agents that have waited longest, and counts them. */
static size_t list_overdue(const Priority *priorities, const Window *window, Agent *agents) {
    size_t most = 1 + window->agent_count / AGENTS_PER_LEADER;
    most = most < MOST_LEADERS ? most : MOST_LEADERS;
    size_t count = 0;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        uint32_t waited = priorities[agent].waited;
        if (waited < overdue_steps(window) ||
            (count == most && waited <= priorities[agents[most - 1]].waited)) {
            continue;
        }
        count += count < most;
        size_t at = count - 1;
        for (; at > 0 && priorities[agents[at - 1]].waited < waited; at--) {
            agents[at] = agents[at - 1];
        }
        agents[at] = (Agent)agent;
    }
    return count;
}

/* The next place on the lightest route, from a pose that is not on the goal. */
static Pose step_towards(const Roadmap *roadmap, const CostTable *table, Pose pose) {
    Place from = pose_place(roadmap, pose);
    while (pose_place(roadmap, pose) == from) {
        const Arc *arc = arcs_begin(&roadmap->forward, pose);
        while (arc_regret(table, cost_table_at(table, pose), arc) > 0) {
            arc++;
        }
        pose = arc->other;
    }
    return pose;
}

/* A breadth-first search round a leader. Between searches no place is marked. */
typedef struct {
    const Window *window;
    Priority *priorities;
    Agent leader;
    uint8_t *marks; /* by place */
    Vertex *queue;  /* every place that is marked, with space for the options of one more */
    size_t count;
} Survey;

enum { SEEN = 1, IN_CORRIDOR = 2, PAST_JUNCTION = 4 };

static Agent occupant_of(const Survey *survey, Vertex vertex) {
    const Roadmap *roadmap = survey->window->roadmap;
    return *window_occupants(survey->window, roadmap->place_at[vertex] << roadmap->heading_bits);
}

static uint8_t *mark_of(const Survey *survey, Vertex vertex) {
    return &survey->marks[survey->window->roadmap->place_at[vertex]];
}

static void visit(Survey *survey, Vertex vertex, uint8_t marks) {
    if (*mark_of(survey, vertex) == 0) {
        *mark_of(survey, vertex) = SEEN | marks;
        survey->queue[survey->count++] = vertex;
    }
}

/* Lists the ways on from a vertex after the end of the queue. */
static size_t list_ways(const Survey *survey, Vertex vertex) {
    return edges_from(&survey->window->roadmap->graph.forward, vertex,
                      survey->queue + survey->count);
}

/* A vertex is a junction if it leads to several new ones. */
static void visit_onward(Survey *survey, Vertex vertex) {
    size_t first = survey->count;
    size_t ways = list_ways(survey, vertex);
    for (size_t way = 0; way < ways; way++) {
        visit(survey, survey->queue[first + way], 0);
    }
    bool is_past = survey->count - first > 1 || *mark_of(survey, vertex) & PAST_JUNCTION;
    for (size_t i = first; is_past && i < survey->count; i++) {
        *mark_of(survey, survey->queue[i]) |= PAST_JUNCTION;
    }
}

/* The leader's route as far as the next junction or its goal. */
typedef struct {
    size_t occupied;
    Agent deepest; /* NO_AGENT if nobody is there, or the leader must wait for one of them */
} Corridor;

static Corridor visit_corridor(Survey *survey) {
    const Window *window = survey->window;
    const Roadmap *roadmap = window->roadmap;
    const GoalLeg *leg = &window->itineraries[survey->leader].legs[0];
    Corridor corridor = {.deepest = NO_AGENT};
    Pose pose = window_path(window, survey->leader)[0];
    visit(survey, pose_vertex(roadmap, pose), 0);
    do {
        pose = step_towards(roadmap, leg->table, pose);
        visit(survey, pose_vertex(roadmap, pose), IN_CORRIDOR);
        Agent agent = occupant_of(survey, pose_vertex(roadmap, pose));
        if (agent == NO_AGENT) {
            continue;
        }
        if (!is_free_to_move(&window->itineraries[agent]) ||
            survey->priorities[agent].waited > survey->priorities[survey->leader].waited) {
            return (Corridor){.deepest = NO_AGENT};
        }
        corridor = (Corridor){corridor.occupied + 1, agent};
    } while (pose_place(roadmap, pose) != leg->goal &&
             list_ways(survey, pose_vertex(roadmap, pose)) <= 2);
    return corridor;
}

/* Whether so many free places lie beyond the corridor, to which pushing can clear it. */
static bool has_space_beyond(Survey *survey, size_t needed) {
    for (size_t i = 1; i < survey->count && needed > 0; i++) {
        Vertex vertex = survey->queue[i];
        needed -=
            !(*mark_of(survey, vertex) & IN_CORRIDOR) && occupant_of(survey, vertex) == NO_AGENT;
        visit_onward(survey, vertex);
    }
    return needed == 0;
}

/* Whether the evicted agent could go on from there to its own goal. */
static bool is_safe_refuge(const Window *window, Agent evicted, Place place) {
    const CostTable *table = window->itineraries[evicted].legs[0].table;
    return !table || cost_table_at(table, place << window->roadmap->heading_bits) != UNREACHABLE;
}

/* The nearest free place behind the leader and past a junction, where the leader can step aside.
 * All that lies ahead of it is marked already. */
static Place find_refuge(Survey *survey, Agent evicted) {
    size_t first = survey->count;
    visit_onward(survey, survey->queue[0]);
    for (size_t i = first; i < survey->count; i++) {
        Vertex vertex = survey->queue[i];
        Place place = survey->window->roadmap->place_at[vertex];
        if (*mark_of(survey, vertex) & PAST_JUNCTION && occupant_of(survey, vertex) == NO_AGENT &&
            is_safe_refuge(survey->window, evicted, place)) {
            return place;
        }
        visit_onward(survey, vertex);
    }
    return NO_PLACE;
}

/* The deepest agent is evicted, as it pushes all the others out ahead of it. */
static void evict_if_full(Survey *survey) {
    Corridor corridor = visit_corridor(survey);
    if (corridor.deepest != NO_AGENT && !has_space_beyond(survey, corridor.occupied)) {
        Place refuge = find_refuge(survey, corridor.deepest);
        Priority *priority = &survey->priorities[survey->leader];
        priority->refuge = refuge == NO_PLACE
                               ? 0
                               : (uint32_t)roadmap_cell_index(survey->window->roadmap, refuge) + 1;
        priority->evicted = corridor.deepest;
    }
    while (survey->count > 0) {
        *mark_of(survey, survey->queue[--survey->count]) = 0;
    }
}

/* The place of a refuge that is still to be reached, or NO_PLACE. */
static Place refuge_of(const Priority *priority, const Window *window) {
    const Roadmap *roadmap = window->roadmap;
    uint32_t cols = (uint32_t)roadmap->cols;
    uint32_t index = priority->refuge - 1;
    if (index / cols >= (uint32_t)roadmap->rows || priority->evicted >= window->agent_count) {
        return NO_PLACE;
    }
    Place place =
        roadmap_place(roadmap, (MazedCell){(int32_t)(index / cols), (int32_t)(index % cols)});
    bool is_due = place != NO_PLACE && place != place_of(window, priority->evicted) &&
                  is_safe_refuge(window, (Agent)priority->evicted, place);
    return is_due ? place : NO_PLACE;
}

static void add_leader(Leaders *leaders, Agent agent, Place refuge) {
    leaders->agents[leaders->count] = agent;
    leaders->refuges[leaders->count++] = refuge;
}

/* Pushing cannot help then, and the search may find a way round. */
static bool is_behind_a_dwell(const Survey *survey) {
    const Window *window = survey->window;
    Pose next = step_towards(window->roadmap, window->itineraries[survey->leader].legs[0].table,
                             window_path(window, survey->leader)[0]);
    Agent ahead = *window_occupants(window, next);
    return ahead != NO_AGENT && !is_free_to_move(&window->itineraries[ahead]);
}

static void add_with_evicted(Survey *survey, uint32_t elapsed, Leaders *leaders) {
    Priority *priority = &survey->priorities[survey->leader];
    if (priority->stalled >= steps_of(survey->window, GIVE_UP_STEPS)) {
        *priority = (Priority){0};
        return;
    }
    priority->stalled += elapsed;
    if (is_behind_a_dwell(survey)) {
        return;
    }
    if (refuge_of(priority, survey->window) == NO_PLACE) {
        priority->refuge = 0;
        evict_if_full(survey);
    }
    Place refuge = refuge_of(priority, survey->window);
    if (refuge != NO_PLACE) {
        add_leader(leaders, (Agent)priority->evicted, refuge);
    }
    add_leader(leaders, survey->leader, NO_PLACE);
}

bool priorities_update(Priority *priorities, const Window *window, uint32_t elapsed,
                       Leaders *leaders) {
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        note_progress(&priorities[agent], window, agent, elapsed);
        *window_occupants(window, window_path(window, agent)[0]) = (Agent)agent;
    }
    weigh_agents(priorities, window);
    Agent overdue[MOST_LEADERS];
    size_t count = list_overdue(priorities, window, overdue);
    leaders->count = 0;
    if (count == 0) {
        return true;
    }
    size_t places = window->roadmap->place_count;
    Survey survey = {
        .window = window,
        .priorities = priorities,
        .marks = memory_zeroed(places, sizeof(uint8_t)),
        .queue = memory_alloc(places + window->roadmap->graph.most_neighbours + 1, sizeof(Vertex))};
    bool ok = survey.marks && survey.queue;
    for (size_t i = 0; ok && i < count; i++) {
        survey.leader = overdue[i];
        add_with_evicted(&survey, elapsed, leaders);
    }
    memory_free(survey.marks);
    memory_free(survey.queue);
    return ok;
}
