/* A* (Hart, Nilsson and Raphael, 1968) from junction to junction of a run graph.
 *
 * A junction may be wide, so the search keeps a label for each arrival there that no other can
 * match by walking along it. It runs backwards, so that the labels lead along the path in order. */
#include "solver/bitboard/run_core.h"

#include "base/stop.h"
#include "solver/frontier.h"
#include "solver/workspace.h"

static const ScratchKey LABELS = {"run labels"};
static const ScratchKey JUNCTIONS = {"run junctions"};

enum { NO_LABEL = -1, WORK_PER_RUN = 8 };

typedef struct {
    Walker at;
    int32_t back;   /* the run that it came in by */
    int32_t parent; /* the label that it came from */
    int32_t next;   /* at the same junction */
    bool is_beaten;
} Label;

typedef struct {
    uint32_t stamp;
    int32_t first_label;
} Junction;

/* A walk from the goal to where a label can meet it: a junction, or the start. */
typedef struct {
    Walker at;
    int32_t first_run;
} Approach;

typedef struct {
    int64_t moves;
    int32_t label;
    int32_t first_run; /* of the approach */
} Meeting;

typedef struct {
    const RunGraph *graph;
    MazedWorkspace *workspace;
    Walker start;
    Walker goal;
    MazedCell goal_cell;
    Approach approaches[2];
    Junction *junctions; /* by the number of their first corridor */
    uint32_t stamp;
    Label *labels;
    int32_t label_count;
    size_t label_room;
    int64_t work; /* corridors tried and labels compared */
    Meeting best;
    Frontier frontier;
} Search;

static bool ends_walk(const Search *search, int32_t run) {
    return run_is_junction(&search->graph->runs[run]) || run == search->start.run ||
           run == search->goal.run;
}

/* Follows the corridor that begins with `run`. Returns the last run but one. */
static int32_t walk(const Search *search, Walker *walker, int32_t run) {
    for (;;) {
        int32_t back = walker->run;
        walker_step(walker, search->graph, run);
        if (ends_walk(search, run)) {
            return back;
        }
        run = run_graph_onward(search->graph, back, run);
    }
}

static MazedCell place_of(const Search *search, Node node) {
    return (MazedCell){node / search->graph->pitch, node % search->graph->pitch};
}

static int32_t moves_at_least(const Search *search, Walker at) {
    MazedCell cell = place_of(search, at.node);
    return at.moves + abs(cell.row - search->goal_cell.row) + abs(cell.col - search->goal_cell.col);
}

static bool reserve(Search *search, int32_t more) {
    size_t count = (size_t)search->label_count + (size_t)more;
    if (count > search->label_room) {
        search->labels =
            scratch_grow(search->workspace, &LABELS, count, sizeof(Label), &search->label_room);
    }
    return search->labels && frontier_reserve(&search->frontier, (size_t)more);
}

/* Drops the labels of a junction that `at` beats. False if one of them is as good. */
static bool compete(Search *search, int32_t *list, Walker at) {
    while (*list != NO_LABEL) {
        Label *rival = &search->labels[*list];
        int32_t apart = abs(rival->at.node - at.node);
        search->work++;
        if (rival->at.moves + apart <= at.moves) {
            return false;
        }
        if (at.moves + apart <= rival->at.moves) {
            rival->is_beaten = true;
            *list = rival->next;
        } else {
            list = &rival->next;
        }
    }
    return true;
}

static inline void arrive(Search *search, Walker at, int32_t back, int32_t parent) {
    const Run *run = &search->graph->runs[at.run];
    int32_t next = NO_LABEL;
    if (run_is_junction(run)) {
        Junction *junction = &search->junctions[run->link];
        if (junction->stamp != search->stamp) {
            *junction = (Junction){search->stamp, NO_LABEL};
        } else if (!compete(search, &junction->first_label, at)) {
            return;
        }
        next = junction->first_label;
        junction->first_label = search->label_count;
    }
    search->labels[search->label_count] = (Label){at, back, parent, next, false};
    frontier_push(&search->frontier, moves_at_least(search, at), search->label_count++);
}

/* False when out of memory. */
static bool expand(Search *search, int32_t label) {
    const RunGraph *graph = search->graph;
    Walker at = search->labels[label].at;
    const Run *run = &graph->runs[at.run];
    for (const Approach *way = search->approaches; way < search->approaches + 2; way++) {
        int64_t moves = (int64_t)at.moves + abs(at.node - way->at.node) + way->at.moves;
        if (way->at.run == at.run && moves < search->best.moves) {
            search->best = (Meeting){moves, label, way->first_run};
        }
    }
    if (!run_is_junction(run)) {
        return true;
    }
    if (!reserve(search, run->rank)) {
        return false;
    }
    search->work += run->rank;
    for (int32_t i = 0; i < run->rank; i++) {
        const Corridor *corridor = &graph->corridors[run->link + i];
        Node entry = node_clamp(at.node, corridor->first, corridor->last);
        Walker out = {corridor->to, entry + corridor->offset,
                      at.moves + abs(entry - at.node) + corridor->moves};
        arrive(search, out, corridor->back, label);
    }
    return true;
}

/* An end that is not on a junction walks its corridor both ways. */
static void begin(Search *search) {
    const RunGraph *graph = search->graph;
    arrive(search, search->start, NO_RUN, NO_LABEL);
    for (int32_t side = 0, after_start = NO_RUN, after_goal = NO_RUN; side < 2; side++) {
        Approach *approach = &search->approaches[side];
        *approach = (Approach){search->goal, NO_RUN};
        if (!run_is_junction(&graph->runs[search->goal.run])) {
            after_goal = run_graph_next_link(graph, search->goal.run, after_goal);
            approach->first_run = after_goal;
            walk(search, &approach->at, after_goal);
        }
        if (!run_is_junction(&graph->runs[search->start.run])) {
            after_start = run_graph_next_link(graph, search->start.run, after_start);
            Walker at = search->start;
            int32_t back = walk(search, &at, after_start);
            arrive(search, at, back, 0);
        }
    }
}

/* Adds the runs that walk() would pass. */
static void follow(const Search *search, int32_t previous, int32_t run, RunTrail *trail) {
    while (run != NO_RUN) {
        trail->runs[trail->count++] = run;
        int32_t onward =
            ends_walk(search, run) ? NO_RUN : run_graph_onward(search->graph, previous, run);
        previous = run;
        run = onward;
    }
}

static void trace(const Search *search, RunTrail *trail) {
    follow(search, search->goal.run, search->best.first_run, trail);
    for (int32_t i = search->best.label; i != NO_LABEL; i = search->labels[i].parent) {
        follow(search, search->labels[i].at.run, search->labels[i].back, trail);
    }
}

static MazedStatus explore(Search *search, const MazedStop *stop, CoreOutcome *outcome) {
    StopMeter meter = {.stop = stop};
    for (FrontierEntry taken;
         frontier_pop(&search->frontier, &taken) && taken.key < (double)search->best.moves;) {
        int64_t work = search->work;
        if (work > (int64_t)search->graph->run_count * WORK_PER_RUN) {
            *outcome = CORE_TOO_TANGLED;
            return MAZED_OK;
        }
        if (!search->labels[taken.node].is_beaten && !expand(search, taken.node)) {
            return MAZED_NO_MEMORY;
        }
        MazedStatus status = stop_meter_add(&meter, (uint64_t)(search->work - work));
        if (status != MAZED_OK) {
            return status;
        }
    }
    *outcome = search->best.label == NO_LABEL ? CORE_HAS_NO_PATH : CORE_CROSSED;
    return MAZED_OK;
}

MazedStatus run_core_cross(const RunGraph *graph, Walker from, Walker to,
                           const MazedContext *context, RunTrail *trail, CoreOutcome *outcome) {
    if (graph->runs[from.run].rank == 0 || graph->runs[to.run].rank == 0) {
        *outcome = CORE_HAS_NO_PATH; /* that run is all that is left of a tree */
        return MAZED_OK;
    }
    Search search = {
        .graph = graph,
        .workspace = context->workspace,
        .start = {to.run, to.node, 0},
        .goal = {from.run, from.node, 0},
        .best = {INT64_MAX, NO_LABEL, NO_RUN},
    };
    search.goal_cell = place_of(&search, from.node);
    search.junctions =
        scratch_stamped(context->workspace, &JUNCTIONS, (size_t)graph->corridor_count + 1,
                        sizeof(Junction), UINT32_MAX, &search.stamp);
    frontier_init(&search.frontier, context->workspace, moves_at_least(&search, search.start), 0,
                  2.0 * (graph->most_moves + graph->pitch));
    if (!search.junctions || !reserve(&search, 3)) {
        return MAZED_NO_MEMORY;
    }
    begin(&search);
    MazedStatus status = explore(&search, context->stop, outcome);
    if (status == MAZED_OK && *outcome == CORE_CROSSED) {
        trace(&search, trail);
    }
    return status;
}
