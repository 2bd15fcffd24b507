/* Where subgoals serve both boards, the search goes from subgoal to subgoal. A segment of a
 * cheapest route then ends at a subgoal that was in sight on the old board, or at one of the few
 * beside a change, or at the goal; and only a portal has moves that no old segment makes. */
#include "index/repair/detour.h"

#include "base/min_heap.h"
#include "grid/tolerance.h"
#include "index/route_move.h"
#include "solver/workspace.h"

static const ScratchKey NUMBERS = {"detour record numbers"};
static const ScratchKey RECORDS = {"detour records"};
static const ScratchKey HEAP = {"detour heap"};
static const ScratchKey SEEN = {"detour subgoals in sight"};

enum { BRIEF_RECORDS = 96 };

/* Between tries of the old route. Until keys rise, the change most likely still lies ahead. A long
 * route takes longer to try, and earns a longer pause. */
enum { RECORDS_BEFORE_RISE = 256, RECORDS_AFTER_RISE = 24, CORNERS_PER_RECORD = 2 };

typedef struct {
    MazedCell cell;
    double cost;
    double bound;
    uint32_t parent; /* 0 for the start */
    bool is_settled;
    bool is_old_subgoal; /* and nothing else, so a route only grazes it */
} Record;

typedef struct {
    const Changes *changes;
    const Board *board;
    Bounds *bounds;
    const MazedContext *context;
    const Graph *graph; /* NULL unless it goes by subgoals */
    bool backward;
    MazedCell goal;
    uint32_t *numbers; /* of records, by node; all zeros between searches */
    Record *records;
    size_t record_count;
    size_t record_capacity;
    Heap heap;
    size_t heap_capacity;
    MazedCell *seen;
    MazedRoute rest; /* the old route between the last record tried and the goal */
    MazedStatus status;
} Detour;

static bool make_room(Detour *detour) {
    MazedWorkspace *workspace = detour->context->workspace;
    if (detour->record_count < detour->record_capacity &&
        detour->heap.count < detour->heap_capacity) {
        return true;
    }
    Record *records = scratch_grow(workspace, &RECORDS, detour->record_count + BRIEF_RECORDS,
                                   sizeof *records, &detour->record_capacity);
    HeapItem *items = scratch_grow(workspace, &HEAP, detour->heap.count + BRIEF_RECORDS,
                                   sizeof *items, &detour->heap_capacity);
    detour->records = records ? records : detour->records;
    detour->heap.items = items ? items : detour->heap.items;
    detour->status = records && items ? detour->status : MAZED_NO_MEMORY;
    return records && items;
}

static inline bool would_gain(const Detour *detour, Node node, double cost) {
    uint32_t number = detour->numbers[node];
    return number == 0 || with_margin(cost) < detour->records[number].cost;
}

static void reach(Detour *detour, MazedCell cell, double cost, uint32_t parent) {
    uint32_t *number = &detour->numbers[grid_node(detour->board->grid, cell)];
    if (!make_room(detour)) {
        return;
    }
    if (*number == 0) {
        *number = (uint32_t)detour->record_count++;
        bool is_old_subgoal = detour->graph && parent != 0 && !cell_equal(cell, detour->goal) &&
                              !cell_set_has(&detour->changes->subgoals, cell);
        double bound =
            is_old_subgoal ? bound_at_vertex(detour->bounds, cell) : bound_at(detour->bounds, cell);
        detour->records[*number] =
            (Record){.cell = cell, .bound = bound, .is_old_subgoal = is_old_subgoal};
    }
    Record *record = &detour->records[*number];
    record->cost = cost;
    record->parent = parent;
    record->is_settled = false;
    if (record->bound < INFINITY) {
        heap_push(&detour->heap, cost + record->bound * TIE_BREAK, *number);
    }
}

static void follow_moves(Detour *detour, uint32_t number) {
    const MazedGrid *grid = detour->board->grid;
    Record from = detour->records[number];
    Expansion moves;
    for (const Move *move =
             expand(&moves, detour->board, grid_node(grid, from.cell), detour->backward);
         move; move = next_move(&moves)) {
        MazedCell to = grid_cell(grid, move->node);
        if (would_gain(detour, move->node, from.cost + move->cost) &&
            (!detour->graph || cell_set_has(&detour->changes->portals, to))) {
            reach(detour, to, from.cost + move->cost, number);
        }
    }
}

static void follow_segment(Detour *detour, uint32_t number, MazedCell to, bool is_in_sight) {
    const Record *from = &detour->records[number];
    double cost = from->cost + graph_segment_cost(detour->graph, from->cell, to);
    MazedCell bend = segment_bend(detour->board->rules.diagonal, from->cell, to);
    if (would_gain(detour, grid_node(detour->board->grid, to), cost) &&
        (is_in_sight || (changes_was_open(detour->changes, to) &&
                         visibility_is_clear(&detour->graph->visibility, from->cell, to))) &&
        changes_spare_run(detour->changes, from->cell, bend) &&
        changes_spare_run(detour->changes, bend, to)) {
        reach(detour, to, cost, number);
    }
}

/* A bit for each way to leave a record that one move from the cell before it would beat. */
static unsigned needless_turns(const Detour *detour, Record record) {
    const Board *board = detour->board;
    MazedCell parent = detour->records[record.parent].cell;
    MazedCell bend = segment_bend(board->rules.diagonal, parent, record.cell);
    Direction back = direction_between(record.cell, cell_equal(bend, record.cell) ? parent : bend);
    MazedCell before = cell_step(record.cell, back);
    unsigned moves = moves_from(board->grid, board->rules.diagonal, grid_node(board->grid, before));
    unsigned needless = 1U << back;
    for (Direction way = DOWN; way <= DOWN_LEFT && board->rules.diagonal_cost < 2; way++) {
        MazedCell after = cell_step(record.cell, way);
        if (moves_between(before, after) == 1) {
            needless |= (moves >> direction_between(before, after) & 1) << way;
        }
    }
    if (board->rules.diagonal == MAZED_DIAGONAL_NEVER) { /* segments go up or down first */
        needless |= needless >> DOWN & 1 ? 1U << DOWN_RIGHT | 1U << DOWN_LEFT : 0;
        needless |= needless >> UP & 1 ? 1U << UP_RIGHT | 1U << UP_LEFT : 0;
    }
    return needless;
}

static void follow_segments(Detour *detour, uint32_t number) {
    const CellSet *beside_changes = &detour->changes->subgoals;
    const Visibility *visibility = &detour->graph->visibility;
    Record from = detour->records[number];
    unsigned ways = from.parent ? ~needless_turns(detour, from) : ~0U;
    ways &= from.is_old_subgoal ? visibility_grazing_ways(visibility, from.cell) : ~0U;
    size_t count = visibility_toward(visibility, from.cell, ways, detour->seen);
    bounds_expect(detour->bounds, detour->seen, count);
    for (size_t i = 0; i < count; i++) {
        follow_segment(detour, number, detour->seen[i], true);
    }
    for (size_t i = 0; i < beside_changes->count; i++) {
        follow_segment(detour, number, beside_changes->cells[i], false);
    }
    follow_segment(detour, number, detour->goal, false);
}

static void expand_record(Detour *detour, uint32_t number) {
    MazedCell cell = detour->records[number].cell;
    detour->records[number].is_settled = true;
    if (!detour->graph || cell_set_has(&detour->changes->portals, cell)) {
        follow_moves(detour, number);
    }
    if (detour->graph && changes_was_open(detour->changes, cell)) {
        follow_segments(detour, number);
    }
}

/* Whether the old route finishes the way from a record, at no more than its bound. */
static bool try_old_route(Detour *detour, Record record) {
    const Changes *changes = detour->changes;
    if (!changes_was_open(changes, record.cell) || !changes_was_open(changes, detour->goal)) {
        return false;
    }
    Leg leg = detour->backward ? (Leg){detour->goal, record.cell, .want_path = true}
                               : (Leg){record.cell, detour->goal, .want_path = true};
    detour->status = index_solve(changes->repair.index, &leg, detour->context, &detour->rest);
    return detour->status == MAZED_OK && route_exists(&detour->rest) &&
           detour->rest.cost <= record.bound * TIE_BREAK &&
           changes_spare_route(changes, &detour->rest, &(bool){false});
}

/* Returns the record at which the search ends, or 0. */
static uint32_t search(Detour *detour, Effort *effort) {
    StopMeter meter = {.stop = detour->context->stop};
    double first_key = detour->records[1].bound;
    double nearest = first_key;
    double last_key = first_key + effort->most_rise;
    size_t tried_at = 0;
    while (detour->status == MAZED_OK && detour->heap.count > 0) {
        uint32_t number = heap_pop(&detour->heap).id;
        Record record = detour->records[number];
        size_t count = detour->record_count;
        if (record.is_settled) {
            continue;
        }
        double key = record.cost + record.bound;
        if (key > effort->limit || cell_equal(record.cell, detour->goal)) {
            route_clear(&detour->rest);
            return key > effort->limit ? 0 : number;
        }
        if ((int64_t)count > effort->work || (key > last_key && count > BRIEF_RECORDS)) {
            effort->answered = false;
            return 0;
        }
        size_t pause = key > first_key * TIE_BREAK ? RECORDS_AFTER_RISE : RECORDS_BEFORE_RISE;
        if (record.bound < nearest && count >= tried_at + pause) {
            if (try_old_route(detour, record)) {
                return number;
            }
            tried_at = count + detour->rest.corners.count / CORNERS_PER_RECORD;
        }
        nearest = record.bound < nearest ? record.bound : nearest;
        expand_record(detour, number);
        if (detour->status == MAZED_OK) {
            detour->status = stop_meter_add(&meter, 64);
        }
    }
    return 0;
}

static MazedStatus add_rest(const Detour *detour, MazedRoute *route) {
    const MazedRoute *rest = &detour->rest;
    MazedStatus status = MAZED_OK;
    if (board_is(detour->board, BOARD_PLAIN)) {
        for (size_t i = 1; i < rest->corners.count && status == MAZED_OK; i++) {
            status = route_extend(route, rest->corners.cells[i]);
        }
        return status;
    }
    RouteWalk walk = route_walk(rest);
    for (route_walk_next(&walk); status == MAZED_OK && route_walk_next(&walk);) {
        status = route_add_move(route, walk.way, walk.cell);
    }
    return status;
}

/* Follows the parents from a record, at which the route ends so far. */
static MazedStatus add_records(const Detour *detour, uint32_t number, MazedRoute *route) {
    MazedDiagonal rule = detour->board->rules.diagonal;
    MazedStatus status = MAZED_OK;
    while (status == MAZED_OK && (number = detour->records[number].parent) != 0) {
        MazedCell from = route_end(route);
        MazedCell to = detour->records[number].cell;
        if (detour->graph) { /* as the search checked it */
            status = route_extend(route, detour->backward ? segment_bend(rule, to, from)
                                                          : segment_bend(rule, from, to));
        }
        if (status == MAZED_OK) {
            status = route_move_to(route, detour->board, to);
        }
    }
    return status;
}

static MazedStatus trace(Detour *detour, uint32_t last, MazedCell source, MazedRoute *route) {
    MazedStatus status = route_start(route, detour->board->grid, source);
    if (detour->backward) {
        if (status == MAZED_OK) {
            status = add_rest(detour, route);
        }
        if (status != MAZED_OK) {
            return status;
        }
        return add_records(detour, last, route);
    }
    uint32_t onward = 0;
    for (uint32_t number = last; number != 0;) {
        uint32_t parent = detour->records[number].parent;
        detour->records[number].parent = onward;
        onward = number;
        number = parent;
    }
    if (status == MAZED_OK) {
        status = add_records(detour, onward, route);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return add_rest(detour, route);
}

MazedStatus detour_solve(Changes *changes, Bounds *bounds, const Leg *leg,
                         const MazedContext *context, Effort *effort, MazedRoute *route) {
    const Board *board = changes->repair.board;
    const MazedGrid *grid = board->grid;
    const Graph *graph = &bounds->hub_index->hierarchy.graph;
    const CellSet *turns = changes_subgoals(changes);
    route_clear(route);
    Detour detour = {
        .changes = changes,
        .board = board,
        .bounds = bounds,
        .context = context,
        .graph = turns ? graph : NULL,
        .backward = bounds->side == INWARD,
        .goal = bounds->side == INWARD ? leg->source : leg->destination,
        .numbers = scratch_zeroed(context->workspace, &NUMBERS, (size_t)grid->node_count,
                                  sizeof(uint32_t)),
        .record_count = 1,
        .seen =
            scratch_get(context->workspace, &SEEN, visibility_capacity(grid), sizeof(MazedCell)),
    };
    if (!detour.numbers || !detour.seen || !make_room(&detour) ||
        (turns && !bounds_add_turns(bounds, turns))) {
        return MAZED_NO_MEMORY;
    }
    effort->work -= (int64_t)bounds->target_count * TARGET_WORK / 2;
    reach(&detour, detour.backward ? leg->destination : leg->source, 0, 0);
    uint32_t last = search(&detour, effort);
    MazedStatus status = last ? trace(&detour, last, leg->source, route) : detour.status;
    if (last && status == MAZED_OK) {
        route_measure(route, grid, &board->rules);
    }
    for (size_t i = 1; i < detour.record_count; i++) {
        detour.numbers[grid_node(grid, detour.records[i].cell)] = 0;
    }
    effort->work -= (int64_t)(detour.record_count + bounds->target_count * TARGET_WORK / 2);
    route_free(&detour.rest);
    return status;
}
