#include "fleet/shift/priority.h"

#include <string.h>

#include "base/memory.h"

enum {
    AGENTS_PER_LEADER = 256,
    /* In steps, and twice as many if agents must turn: */
    OVERDUE_STEPS = 24,
    EVICTION_STEPS = 12,
    GIVE_UP_STEPS = 256, /* a leader then goes to the back, lest a hopeless one keep its place */
};

static uint32_t steps_of(const Window *window, uint32_t steps) {
    return window->roadmap->heading_bits > 0 ? 2 * steps : steps;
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
    bool is_overdue = priority->waited >= steps_of(window, OVERDUE_STEPS);
    if (goal != priority->goal || (cost < priority->best && !is_overdue)) {
        *priority = (Priority){.goal = goal, .best = cost};
        return;
    }
    if (cost < priority->best) {
        *priority = (Priority){.goal = goal, .best = cost, .waited = priority->waited};
    }
    priority->waited += priority->waited < UINT32_MAX - elapsed ? elapsed : 0;
}

/* Lists the overdue agents that have waited longest, and counts them. */
static size_t list_overdue(const Priority *priorities, const Window *window, Agent *agents) {
    size_t most = 1 + window->agent_count / AGENTS_PER_LEADER;
    most = most < MOST_LEADERS ? most : MOST_LEADERS;
    size_t count = 0;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        uint32_t waited = priorities[agent].waited;
        if (waited < steps_of(window, OVERDUE_STEPS) ||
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

/* The next pose on the lightest route, from one that is not on the goal. */
static Pose step_towards(const Roadmap *roadmap, const CostTable *table, Pose pose) {
    const Arc *arc = arcs_begin(&roadmap->forward, pose);
    while (arc_regret(table, cost_table_at(table, pose), arc) > 0) {
        arc++;
    }
    return arc->other;
}

static Agent agent_ahead(const Window *window, Agent leader) {
    const Roadmap *roadmap = window->roadmap;
    const CostTable *table = window->itineraries[leader].legs[0].table;
    Pose pose = window_path(window, leader)[0];
    while (pose_place(roadmap, pose) == place_of(window, leader)) {
        pose = step_towards(roadmap, table, pose);
    }
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        if (place_of(window, agent) == pose_place(roadmap, pose)) {
            return (Agent)agent;
        }
    }
    return NO_AGENT;
}

/* What the search for a refuge knows of a place. */
enum { TAKEN = 1, ON_ROUTE = 2, SEEN = 4, BEHIND_LEADER = 8 };

static void mark_places(const Window *window, Agent leader, uint8_t *marks) {
    const Roadmap *roadmap = window->roadmap;
    const GoalLeg *leg = &window->itineraries[leader].legs[0];
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        marks[place_of(window, agent)] =
            is_free_to_move(&window->itineraries[agent]) ? TAKEN : SEEN;
    }
    for (Pose pose = window_path(window, leader)[0]; pose_place(roadmap, pose) != leg->goal;) {
        pose = step_towards(roadmap, leg->table, pose);
        marks[pose_place(roadmap, pose)] |= ON_ROUTE;
    }
}

/* Whether the evicted agent could go on from there to its own goal. */
static bool is_safe_refuge(const Window *window, Agent evicted, Place place) {
    const CostTable *table = window->itineraries[evicted].legs[0].table;
    return !table || cost_table_at(table, place << window->roadmap->heading_bits) != UNREACHABLE;
}

/* The nearest free place off the leader's route. If the way there pushes the leader back, it must
 * pass a junction, where the leader can step aside. `queue` has space for all places and options.
 */
static Place find_refuge(const Window *window, Agent leader, Agent evicted, uint8_t *marks,
                         Vertex *queue) {
    const Roadmap *roadmap = window->roadmap;
    size_t count = 0;
    queue[count++] = roadmap->vertices[place_of(window, evicted)];
    marks[place_of(window, evicted)] |= SEEN;
    for (size_t i = 0; i < count; i++) {
        Place place = roadmap->place_at[queue[i]];
        if (marks[place] == SEEN && is_safe_refuge(window, evicted, place)) {
            return place;
        }
        Vertex *options = queue + count;
        size_t ways = edges_from(&roadmap->graph.forward, queue[i], options);
        bool is_behind =
            (marks[place] & BEHIND_LEADER || place == place_of(window, leader)) && ways < 3;
        for (size_t way = 0; way < ways; way++) {
            uint8_t *mark = &marks[roadmap->place_at[options[way]]];
            if (!(*mark & SEEN)) {
                *mark |= SEEN | (is_behind ? BEHIND_LEADER : 0);
                queue[count++] = options[way];
            }
        }
    }
    return NO_PLACE;
}

static bool evict(Priority *priorities, const Window *window, Agent leader) {
    const Roadmap *roadmap = window->roadmap;
    Agent ahead = agent_ahead(window, leader);
    if (ahead == NO_AGENT || !is_free_to_move(&window->itineraries[ahead]) ||
        priorities[ahead].waited > priorities[leader].waited) {
        return true;
    }
    uint8_t *marks = memory_zeroed(roadmap->place_count, sizeof *marks);
    Vertex *queue =
        memory_alloc(roadmap->place_count + roadmap->graph.most_neighbours + 1, sizeof *queue);
    bool ok = marks && queue;
    if (ok) {
        mark_places(window, leader, marks);
        Place refuge = find_refuge(window, leader, ahead, marks, queue);
        priorities[leader].refuge =
            refuge == NO_PLACE ? 0 : (uint32_t)roadmap_cell_index(roadmap, refuge) + 1;
        priorities[leader].evicted = ahead;
    }
    memory_free(marks);
    memory_free(queue);
    return ok;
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

bool priorities_update(Priority *priorities, const Window *window, uint32_t elapsed,
                       Leaders *leaders) {
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        note_progress(&priorities[agent], window, agent, elapsed);
    }
    Agent overdue[MOST_LEADERS];
    size_t count = list_overdue(priorities, window, overdue);
    uint32_t period = steps_of(window, EVICTION_STEPS);
    leaders->count = 0;
    for (size_t i = 0; i < count; i++) {
        Priority *priority = &priorities[overdue[i]];
        if (priority->stalled >= steps_of(window, GIVE_UP_STEPS)) {
            *priority = (Priority){0};
            continue;
        }
        bool is_time = priority->stalled % period + elapsed >= period;
        priority->stalled += elapsed;
        if (is_time && priority->refuge == 0 && !evict(priorities, window, overdue[i])) {
            return false;
        }
        Place refuge = refuge_of(priority, window);
        if (refuge == NO_PLACE) {
            priority->refuge = 0;
        } else {
            add_leader(leaders, (Agent)priority->evicted, refuge);
        }
        add_leader(leaders, overdue[i], NO_PLACE);
    }
    return true;
}
