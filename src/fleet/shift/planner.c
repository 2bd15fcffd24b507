#include "fleet/shift/planner.h"

#include "base/memory.h"
#include "base/random.h"
#include "fleet/improve.h"
#include "fleet/shift/annealing.h"
#include "fleet/shift/committed.h"
#include "fleet/shift/rollout.h"

enum {
    QUICK_WINDOW = 4,
    QUICK_TURNING_WINDOW = 10,
    IMPROVED_WINDOW = 12,
    NS_PER_WINDOW_STEP = 2500, /* of improvement, for each agent and step of the horizon */
};

typedef struct {
    const ShiftJob *job;
    const MazedContext *context;
    const Roadmap *roadmap;
    Window window;
    Rollout *rollout;
    Annealing *annealing;
    Memories memories;
    bool remembers; /* the agents' priorities are known */
    Priority *first_priorities;
    Pose *committed;
    Pose *saved_paths; /* these two are NULL if no moves are committed */
    Itinerary *saved_itineraries;
    Place *goals; /* those whose tables the step needs */
    size_t goal_count;
    uint32_t step; /* so many have been taken */
} Planner;

static MazedCell cell_of(const Planner *planner, size_t agent) {
    return planner->roadmap
        ->cells[pose_place(planner->roadmap, window_path(&planner->window, agent)[0])];
}

/* Follows an agent's goals once it has made a step, or at the start. A committed move may break off
 * a dwell, and the goal is then still to be done. */
static void follow_goals(Planner *planner, size_t agent) {
    const MazedNextAgent *given = &planner->job->query->agents[agent];
    Errand *errand = &planner->job->errands[agent];
    MazedCell cell = cell_of(planner, agent);
    if (errand->dwell > 0 && !cell_equal(cell, given->goals[errand->next_goal - 1].cell)) {
        errand->dwell = 0;
        errand->next_goal--;
        errand->outcome = MAZED_FLEET_SOLVED;
    } else if (errand->dwell > 0 && --errand->dwell == 0) {
        errand->reached[errand->reached_count++] = (int32_t)planner->step;
    }
    while (errand->dwell == 0 && errand->outcome == MAZED_FLEET_SOLVED &&
           errand->next_goal < given->goal_count &&
           cell_equal(cell, given->goals[errand->next_goal].cell)) {
        errand->dwell = given->goals[errand->next_goal++].dwell;
        if (errand->dwell == 0) {
            errand->reached[errand->reached_count++] = (int32_t)planner->step;
        }
    }
}

static uint8_t dwell_in_window(uint32_t dwell) {
    return (uint8_t)(dwell < LONGEST_WINDOW ? dwell : LONGEST_WINDOW);
}

/* Gives the agent a leg for its next goal, and for later ones that the window may reach. */
static void list_legs(Planner *planner, size_t agent) {
    const MazedNextAgent *given = &planner->job->query->agents[agent];
    const Errand *errand = &planner->job->errands[agent];
    Itinerary *itinerary = &planner->window.itineraries[agent];
    size_t count =
        errand->outcome == MAZED_FLEET_SOLVED ? given->goal_count - errand->next_goal : 0;
    MazedCell from = cell_of(planner, agent);
    uint64_t steps = 0;
    size_t legs = 0;
    for (; legs < count && legs < MOST_LEGS && steps < planner->window.length; legs++) {
        const MazedGoal *goal = &given->goals[errand->next_goal + legs];
        Place place = roadmap_place(planner->roadmap, goal->cell);
        if (place == NO_PLACE) {
            break;
        }
        itinerary->legs[legs] = (GoalLeg){.goal = place, .dwell = dwell_in_window(goal->dwell)};
        planner->goals[planner->goal_count++] = place;
        steps += (uint64_t)goal->dwell +
                 (uint64_t)(abs(goal->cell.row - from.row) + abs(goal->cell.col - from.col));
        from = goal->cell;
    }
    itinerary->legs[legs] = (GoalLeg){.goal = NO_PLACE};
    itinerary->start = (Progress){.dwell = dwell_in_window(errand->dwell)};
}

/* Gives the legs their tables, and ends them at a goal that cannot be reached. */
static void attach_tables(Planner *planner, size_t agent) {
    Pose from = window_path(&planner->window, agent)[0];
    GoalLeg *legs = planner->window.itineraries[agent].legs;
    for (GoalLeg *leg = legs; leg->goal != NO_PLACE; leg++) {
        leg->table = planner->job->guidance->slots[leg->goal].table;
        if (cost_table_at(leg->table, from) == UNREACHABLE) {
            *leg = (GoalLeg){.goal = NO_PLACE};
            break;
        }
        from = leg->goal << planner->roadmap->heading_bits;
    }
    const MazedNextAgent *given = &planner->job->query->agents[agent];
    Errand *errand = &planner->job->errands[agent];
    if (!legs->table && errand->dwell == 0 && errand->next_goal < given->goal_count) {
        bool is_open = grid_cell_is_open(planner->job->grid, given->goals[errand->next_goal].cell);
        errand->outcome = is_open ? MAZED_FLEET_NO_PATH : MAZED_FLEET_DESTINATION_BLOCKED;
    }
}

static MazedStatus set_goals(Planner *planner) {
    planner->goal_count = 0;
    for (size_t agent = 0; agent < planner->window.agent_count; agent++) {
        list_legs(planner, agent);
    }
    MazedStatus status = guidance_load(planner->job->guidance, planner->goals, planner->goal_count,
                                       planner->context);
    for (size_t agent = 0; status == MAZED_OK && agent < planner->window.agent_count; agent++) {
        attach_tables(planner, agent);
    }
    return status;
}

/* An evicted agent makes for its refuge instead of its goals. */
static MazedStatus send_to_refuges(Planner *planner, const Leaders *leaders) {
    for (size_t i = 0; i < leaders->count; i++) {
        Place refuge = leaders->refuges[i];
        if (refuge == NO_PLACE) {
            continue;
        }
        const CostTable *table;
        MazedStatus status =
            guidance_load_one(planner->job->guidance, refuge, planner->context, &table);
        if (status != MAZED_OK) {
            return status;
        }
        Itinerary *itinerary = &planner->window.itineraries[leaders->agents[i]];
        if (cost_table_at(table, window_path(&planner->window, leaders->agents[i])[0]) !=
            UNREACHABLE) {
            itinerary->legs[0] = (GoalLeg){table, refuge, 0};
            itinerary->legs[1] = (GoalLeg){.goal = NO_PLACE};
        }
    }
    return MAZED_OK;
}

/* Leaders may push an agent into the path of a committed move. Then they wait for another step, and
 * the earlier plans, which kept clear of those moves, are tried as they were. */
static bool roll_out(Planner *planner, const Leaders *leaders) {
    Window *window = &planner->window;
    RolloutRules rules = {leaders->agents, leaders->count,
                          .fixes_corridors = !planner->remembers && planner->job->horizon == 1};
    if (!planner->saved_paths || leaders->count == 0) {
        return rollout_run(planner->rollout, rules);
    }
    memcpy(planner->saved_paths, window->paths, memory_size(window->paths));
    memcpy(planner->saved_itineraries, window->itineraries, memory_size(window->itineraries));
    if (rollout_run(planner->rollout, rules)) {
        return true;
    }
    memcpy(window->paths, planner->saved_paths, memory_size(window->paths));
    memcpy(window->itineraries, planner->saved_itineraries, memory_size(window->itineraries));
    return rollout_run(planner->rollout, (RolloutRules){0});
}

static MazedStatus fill_window(Planner *planner, const Leaders *leaders) {
    if (roll_out(planner, leaders)) {
        return MAZED_OK;
    }
    Agent trapped = NO_AGENT;
    MazedStatus status =
        annealing_clear_the_way(planner->annealing, planner->context->stop, &trapped);
    if (status != MAZED_OK ||
        (trapped == NO_AGENT &&
         rollout_run(planner->rollout, (RolloutRules){.keeps_all_plans = true}))) {
        return status;
    }
    *planner->job->fault = committed_blame(&planner->window, trapped == NO_AGENT ? 0 : trapped);
    planner->job->fault->step += (int32_t)planner->step;
    return MAZED_INVALID_ARGUMENT;
}

static void take_step(Planner *planner) {
    Window *window = &planner->window;
    planner->step++;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        Itinerary *itinerary = &window->itineraries[agent];
        Pose *path = window_path(window, agent);
        window_mark(window, path, 0, NO_AGENT);
        memmove(path, path + 1, window->length * sizeof *path);
        itinerary->known = (uint8_t)(window->length - 1);
        if (itinerary->committed_count > 0) {
            itinerary->committed++;
            itinerary->committed_count--;
        }
        planner->job->history[agent * (planner->job->horizon + 1) + planner->step] = path[0];
        follow_goals(planner, agent);
    }
}

static MazedStatus prepare_step(Planner *planner) {
    Memories *memories = &planner->memories;
    Leaders leaders;
    if (!priorities_update(memories->priorities, &planner->window, memories->elapsed, &leaders)) {
        return MAZED_NO_MEMORY;
    }
    memories->elapsed = 1;
    if (planner->step == 0) {
        memcpy(planner->first_priorities, memories->priorities,
               planner->window.agent_count * sizeof(Priority));
    }
    MazedStatus status = send_to_refuges(planner, &leaders);
    if (status != MAZED_OK) {
        return status;
    }
    return fill_window(planner, &leaders);
}

static bool has_finished_a_goal_just_now(const Planner *planner, size_t agent) {
    const Errand *errand = &planner->job->errands[agent];
    return errand->reached_count > 0 &&
           errand->reached[errand->reached_count - 1] == (int32_t)planner->step;
}

/* Each step gets an equal share of the time for improvement. If the deadline passes during the last
 * share, the plan so far is the answer. */
static MazedStatus plan_steps(Planner *planner) {
    const ShiftJob *job = planner->job;
    MazedStatus status = set_goals(planner);
    uint64_t start_ns = clock_now_ns();
    uint64_t end_ns =
        end_of_improvement(start_ns, job->query->improve_ms, planner->context->stop,
                           (job->horizon + LONGEST_WINDOW) * planner->window.agent_count);
    uint64_t share_ns = end_ns > start_ns ? (end_ns - start_ns) / job->horizon : 0;
    while (status == MAZED_OK && planner->step < job->horizon) {
        status = prepare_step(planner);
        if (status != MAZED_OK) {
            return status;
        }
        status = annealing_run(planner->annealing, start_ns + share_ns * (planner->step + 1),
                               planner->context);
        bool may_be_late = job->query->improve_ms > 0 && planner->step + 1 == job->horizon;
        if (status != MAZED_OK && !(status == MAZED_TIMED_OUT && may_be_late)) {
            return status;
        }
        take_step(planner);
        bool needs_goals = planner->step < job->horizon;
        for (size_t agent = 0; agent < planner->window.agent_count; agent++) {
            if (has_finished_a_goal_just_now(planner, agent)) {
                planner->memories.priorities[agent] = (Priority){0};
                needs_goals |= job->errands[agent].next_goal < job->query->agents[agent].goal_count;
            }
        }
        status = needs_goals ? set_goals(planner) : MAZED_OK;
    }
    return status;
}

/* A longer window pays only with the time to improve it. It must show where committed moves lead.
 */
static unsigned window_length(const ShiftJob *job, size_t longest_committed) {
    uint64_t improve_ms = job->query->improve_ms < UINT32_MAX ? job->query->improve_ms : UINT32_MAX;
    uint64_t ns_per_move = improve_ms * NS_PER_MS / (job->horizon * job->query->agent_count + 1);
    uint64_t length = (job->query->rotate ? QUICK_TURNING_WINDOW : QUICK_WINDOW) +
                      ns_per_move / NS_PER_WINDOW_STEP;
    length = length < IMPROVED_WINDOW ? length : IMPROVED_WINDOW;
    length = longest_committed + 1 > length ? longest_committed + 1 : length;
    return (unsigned)(length < LONGEST_WINDOW ? length : LONGEST_WINDOW);
}

static bool allocate(Planner *planner) {
    const MazedNextQuery *query = planner->job->query;
    size_t count = query->agent_count;
    size_t committed = 0;
    size_t longest = 0;
    for (size_t agent = 0; agent < count; agent++) {
        size_t length = committed_length(&query->agents[agent]);
        committed += length;
        longest = length > longest ? length : longest;
    }
    unsigned length = window_length(planner->job, longest);
    Window *window = &planner->window;
    *window = (Window){
        .roadmap = planner->roadmap,
        .agent_count = count,
        .length = length,
        .forbids_cycles = query->wants_after,
        .itineraries = memory_zeroed(count, sizeof(Itinerary)),
        .paths = memory_alloc(count, (length + 1) * sizeof(Pose)),
        .occupants = memory_alloc(planner->roadmap->place_count, (length + 1) * sizeof(Agent))};
    planner->memories.priorities = memory_zeroed(count, sizeof(Priority));
    planner->first_priorities = memory_alloc(count, sizeof(Priority));
    planner->committed = memory_alloc(committed, sizeof(Pose));
    planner->goals = memory_alloc(count, MOST_LEGS * sizeof(Place));
    if (committed > 0) {
        planner->saved_paths = memory_alloc(count, (length + 1) * sizeof(Pose));
        planner->saved_itineraries = memory_alloc(count, sizeof(Itinerary));
        if (!planner->saved_paths || !planner->saved_itineraries) {
            return false;
        }
    }
    if (!window->itineraries || !window->paths || !window->occupants ||
        !planner->memories.priorities || !planner->first_priorities || !planner->committed ||
        !planner->goals) {
        return false;
    }
    window_clear_occupants(window);
    return true;
}

/* Returns a hash of where the agents are, or 0 if two are on one cell. */
static uint64_t place_agents(Planner *planner) {
    const ShiftJob *job = planner->job;
    const Roadmap *roadmap = planner->roadmap;
    Window *window = &planner->window;
    uint64_t hash = 0;
    bool are_apart = true;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        const MazedNextAgent *given = &job->query->agents[agent];
        Place place = roadmap_place(roadmap, given->source);
        Pose pose = place << roadmap->heading_bits |
                    (job->query->rotate ? way_of_letter(given->heading) : 0);
        window_path(window, agent)[0] = job->history[agent * (job->horizon + 1)] = pose;
        are_apart &= *window_occupants(window, pose) == NO_AGENT;
        *window_occupants(window, pose) = (Agent)agent;
        hash = rng_mix(hash + roadmap_cell_index(roadmap, place));
        follow_goals(planner, agent);
    }
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        *window_occupants(window, window_path(window, agent)[0]) = NO_AGENT;
    }
    return are_apart ? hash | 1 : 0;
}

static MazedStatus run(Planner *planner) {
    const ShiftJob *job = planner->job;
    if (!allocate(planner)) {
        return MAZED_NO_MEMORY;
    }
    uint64_t seed = place_agents(planner);
    if (seed == 0 ||
        !committed_read(job->query->agents, &planner->window, planner->committed, job->fault)) {
        return MAZED_INVALID_ARGUMENT;
    }
    planner->remembers =
        job->state && state_recall(job->state, &planner->window, &planner->memories);
    Rng rng = {seed + planner->memories.clock};
    planner->rollout = rollout_new(&planner->window, rng_next(&rng));
    planner->annealing = annealing_new(&planner->window, rng_next(&rng));
    if (!planner->rollout || !planner->annealing) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = plan_steps(planner);
    if (status != MAZED_OK) {
        return status;
    }
    *job->next_state =
        state_write(&(StateContents){.key = &job->guidance->key,
                                     .window = &planner->window,
                                     .history = job->history,
                                     .horizon = job->horizon,
                                     .clock = planner->memories.clock + job->horizon,
                                     .first_priorities = planner->first_priorities,
                                     .last_priorities = planner->memories.priorities});
    return *job->next_state ? MAZED_OK : MAZED_NO_MEMORY;
}

MazedStatus planner_run(const ShiftJob *job, const MazedContext *context) {
    Planner planner = {.job = job, .context = context, .roadmap = &job->guidance->roadmap};
    MazedStatus status = run(&planner);
    rollout_free(planner.rollout);
    annealing_free(planner.annealing);
    memory_free(planner.window.itineraries);
    memory_free(planner.window.paths);
    memory_free(planner.window.occupants);
    memory_free(planner.memories.priorities);
    memory_free(planner.first_priorities);
    memory_free(planner.committed);
    memory_free(planner.saved_paths);
    memory_free(planner.saved_itineraries);
    memory_free(planner.goals);
    return status;
}
