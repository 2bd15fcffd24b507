/* A* from many origins. A node keeps the labels that no other of its labels beats after turning on
 * the spot, which is just one where turns do not matter. A label names the visit that it set out
 * from, and no route is kept. */
#include "solver/search/visits.h"

#include "base/cpu.h"
#include "base/stop.h"
#include "solver/search/general.h"
#include "solver/workspace.h"

static const ScratchKey LABELS = {"visit labels"};
static const ScratchKey SLOTS = {"visit slots"};

enum { WORK_PER_LABEL = 16 };

/* Labels are numbered from 1, so that 0 is none. */
typedef struct {
    Spent spent;
    Node node;
    Way way;
    uint32_t visit;
    uint32_t next; /* of its node */
    bool has_passed_end;
    bool is_done; /* settled or beaten */
} Label;

typedef struct {
    uint32_t stamp : 30;
    uint32_t is_end : 1;
    uint32_t was_reached : 1;
    uint32_t first_label;
} Slot;

typedef struct {
    Visits *visits;
    uint32_t place;
    bool is_guided;
    Box ends;
    size_t ends_left;
    size_t hopeful; /* queued labels that have passed no end, and so may yet make a visit */
    double margin;  /* beyond the cost of the last end, within which another heading may pay */
    double limit;
    Slot *slots;
    uint32_t stamp;
    Label *labels;
    size_t count;
    size_t capacity;
    Frontier frontier;
} VisitSearch;

static Slot *slot_of(const VisitSearch *search, Node node) {
    Slot *slot = &search->slots[node];
    if (slot->stamp != search->stamp) {
        *slot = (Slot){.stamp = search->stamp & (INT32_MAX >> 1)};
    }
    return slot;
}

SPECIALISED Spent after_turn(const Visits *visits, Spent spent, Way from, Way to) {
    if (from < WAY_LINK && to < WAY_LINK && from != to) {
        spent.cost += turning_cost(visits->turn_cost, from, to);
        spent.turns += visits->counts_turns;
    }
    return spent;
}

/* After a link the unit may go any way, so to match that it must be able to turn right round. */
SPECIALISED bool beats(const Visits *visits, const Label *label, const Label *other) {
    Way way = other->way < WAY_LINK || label->way >= WAY_LINK
                  ? other->way
                  : direction_opposite((Direction)label->way);
    return !spent_is_less(other->spent, after_turn(visits, label->spent, label->way, way),
                          MOVE_ROUNDING);
}

static double key_of(const VisitSearch *search, double cost, Node node) {
    const Board *board = search->visits->board;
    if (!search->is_guided) {
        return cost;
    }
    MazedCell cell = grid_cell(board->grid, node);
    return cost +
           (board_is(board, BOARD_ADJACENT)
                ? cost_at_least(board->grid, &board->rules, cell, box_nearest(&search->ends, cell))
                : board_lower_bound(board, (Box){cell, cell}, search->ends));
}

static void retire(VisitSearch *search, Label *label) {
    search->hopeful -= !label->is_done && !label->has_passed_end;
    label->is_done = true;
}

/* False when out of memory. A label takes the room of one that it beats. */
SPECIALISED bool offer(VisitSearch *search, Label label) {
    Slot *slot = slot_of(search, label.node);
    for (uint32_t id = slot->first_label; id; id = search->labels[id].next) {
        if (beats(search->visits, &search->labels[id], &label)) {
            return true;
        }
    }
    if (search->count >= search->capacity) {
        search->labels = scratch_grow(search->visits->context->workspace, &LABELS,
                                      search->count + 256, sizeof label, &search->capacity);
    }
    if (!search->labels || search->count == INT32_MAX || !frontier_reserve(&search->frontier, 1)) {
        return false;
    }
    uint32_t id = 0;
    for (uint32_t *link = &slot->first_label; *link;) {
        Label *other = &search->labels[*link];
        if (beats(search->visits, &label, other)) {
            id = *link;
            retire(search, other);
            *link = other->next;
        } else {
            link = &other->next;
        }
    }
    id = id ? id : (uint32_t)search->count++;
    label.next = slot->first_label;
    slot->first_label = id;
    search->labels[id] = label;
    search->hopeful += !label.has_passed_end;
    frontier_push(&search->frontier, key_of(search, label.spent.cost, label.node), (Node)id);
    return true;
}

static bool relax(VisitSearch *search, const Label *label) {
    const Visits *visits = search->visits;
    bool turns_matter = visits->turn_cost > 0 || visits->counts_turns;
    Expansion moves;
    const Move *move = successors(&moves, visits->board, label->node);
    for (; move; move = next_move(&moves)) {
        Label next = {after_turn(visits, label->spent, label->way, move->way), move->node,
                      turns_matter ? move->way : WAY_LINK, label->visit,
                      .has_passed_end = label->has_passed_end};
        next.spent.cost += move->cost;
        if (next.spent.cost <= search->limit && !offer(search, next)) {
            return false;
        }
    }
    return true;
}

static void reach_end(VisitSearch *search, Slot *slot, Label *label) {
    Visits *visits = search->visits;
    if (!label->has_passed_end) {
        Visit visit = {label->spent, grid_cell(visits->board->grid, label->node), label->way,
                       label->visit, search->place};
        buffer_append(&visits->visits, &visit, sizeof visit);
    }
    if (!slot->was_reached && --search->ends_left == 0) {
        search->limit = fmin(search->limit, cost_with_ties(label->spent.cost + search->margin));
    }
    label->has_passed_end = true;
    slot->was_reached = true;
}

static MazedStatus settle_all(VisitSearch *search) {
    StopMeter meter = {.stop = search->visits->context->stop};
    MazedStatus status = MAZED_OK;
    FrontierEntry entry;
    while (status == MAZED_OK && search->hopeful > 0 && frontier_pop(&search->frontier, &entry)) {
        Label label = search->labels[entry.node];
        if (label.is_done || entry.key > search->limit) {
            continue;
        }
        retire(search, &search->labels[entry.node]);
        Slot *slot = &search->slots[label.node];
        if (slot->is_end) {
            reach_end(search, slot, &label);
        }
        status = relax(search, &label) ? stop_meter_add(&meter, WORK_PER_LABEL) : MAZED_NO_MEMORY;
    }
    return search->visits->visits.failed ? MAZED_NO_MEMORY : status;
}

/* The frontier's span must take in all their keys. */
static bool queue_origins(VisitSearch *search) {
    const Visits *visits = search->visits;
    const MazedGrid *grid = visits->board->grid;
    double least = INFINITY;
    double most = 0;
    for (size_t i = visits->latest; i < visit_count(visits); i++) {
        const Visit *visit = visit_at(visits, i);
        double key = key_of(search, visit->spent.cost, grid_node(grid, visit->cell));
        least = fmin(least, key);
        most = fmax(most, key);
    }
    frontier_init_for_board(&search->frontier, visits->context->workspace, visits->board, true,
                            least, most - least + 2 * visits->turn_cost);
    bool has_room = true;
    for (size_t i = visits->latest; i < visit_count(visits) && has_room; i++) {
        const Visit *visit = visit_at(visits, i);
        has_room = offer(search, (Label){visit->spent, grid_node(grid, visit->cell), visit->way,
                                         .visit = (uint32_t)i});
    }
    return has_room;
}

/* Among equal keys an estimate takes nodes in any order, so turns are counted without one. */
static MazedStatus run(VisitSearch *search, MazedCells ends, bool is_last) {
    const Visits *visits = search->visits;
    const MazedGrid *grid = visits->board->grid;
    search->is_guided = ends.count > 0 && !visits->counts_turns;
    search->ends = box_around(ends);
    search->margin = is_last ? 0 : 2 * visits->turn_cost;
    search->limit = visits->limit;
    search->count = 1;
    search->slots = scratch_stamped(visits->context->workspace, &SLOTS, (size_t)grid->node_count,
                                    sizeof(Slot), INT32_MAX >> 1, &search->stamp);
    if (!search->slots) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < ends.count; i++) {
        Slot *slot = slot_of(search, grid_node(grid, ends.cells[i]));
        search->ends_left += !slot->is_end;
        slot->is_end = true;
    }
    search->ends_left = is_last ? 1 : search->ends_left;
    return queue_origins(search) ? settle_all(search) : MAZED_NO_MEMORY;
}

MazedStatus visits_search(Visits *visits, MazedCells ends, uint32_t place, bool is_last) {
    return run(&(VisitSearch){visits, .place = place}, ends, is_last);
}

MazedStatus visits_mark_reach(Visits *visits, uint64_t *plane) {
    VisitSearch search = {.visits = visits};
    MazedStatus status = run(&search, (MazedCells){0}, true);
    for (size_t id = 1; id < search.count && status == MAZED_OK; id++) {
        plane_set_bits(plane, search.labels[id].node, 1);
    }
    return status;
}
