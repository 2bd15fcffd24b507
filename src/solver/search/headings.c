/* A* over pairs of a node and a heading. A node keeps only the states that no other of its states
 * beats after turning on the spot, which is one or two rather than all eight. Where turn
 * points serve, it jumps from one to the next. */
#include "solver/search/headings.h"

#include "base/stop.h"
#include "grid/tolerance.h"
#include "solver/search/general.h"
#include "solver/search/turn_points.h"
#include "solver/workspace.h"

static const ScratchKey STATES = {"heading states"};
static const ScratchKey SLOTS = {"heading slots"};

enum { WORK_PER_STATE = 16, DOMINATED = INT32_MAX };

/* States are numbered from 1, so that 0 is none. A leg's first ones are the search's tips. */
typedef struct {
    double cost;
    MazedCell cell;
    Way way;
    int32_t moves; /* made in that way. Those before them go straight on from the parent */
    uint32_t parent;
    uint32_t next; /* of its node, or DOMINATED */
} State;

/* A move of a route that outlives its leg. Step 0 is the source. */
typedef struct {
    double cost; /* it is read only at the end of a leg */
    Node node;
    Way way;
    uint32_t parent;
    uint32_t leg;
} Step;

typedef struct {
    uint32_t stamp; /* doubled, plus 1 on a goal */
    uint32_t first_state;
} Slot;

typedef struct {
    HeadingSearch *search;
    MazedCells ends;
    Box goals;
    double limit;
    Slot *slots;
    uint32_t stamp;
    State *states;
    size_t count;
    size_t capacity;
    bool jumps;
    RunLengths runs;
    double turns[WAY_LINK + 1][WAY_LINK + 1]; /* their costs */
    Frontier frontier;
} LegSearch;

static Step *step_at(const HeadingSearch *search, size_t step) {
    return (Step *)search->steps.data + step;
}

static double turn_between(const LegSearch *leg, Way from, Way to) {
    return leg->turns[from < WAY_LINK ? from : WAY_LINK][to < WAY_LINK ? to : WAY_LINK];
}

/* Only a link leaves the unit free to face any way. Which turn points follow a state depends on its
 * heading, so a jumping search keeps those that only tie with another heading. */
static bool dominates(const LegSearch *leg, const State *state, const State *other) {
    double turned = state->cost + turn_between(leg, state->way, other->way);
    if (leg->jumps && state->way != other->way) {
        return turned * MOVE_ROUNDING < other->cost;
    }
    return (state->way >= WAY_LINK || other->way < WAY_LINK) &&
           turned <= other->cost * MOVE_ROUNDING;
}

static Slot *slot_of(const LegSearch *leg, Node node) {
    Slot *slot = &leg->slots[node];
    if (slot->stamp / 2 != leg->stamp) {
        *slot = (Slot){.stamp = 2 * leg->stamp};
    }
    return slot;
}

static double key_of(const LegSearch *leg, double cost, MazedCell cell) {
    const Board *board = leg->search->board;
    if (!leg->search->is_guided || leg->ends.count == 0) {
        return cost;
    }
    return cost +
           (board_is(board, BOARD_PLAIN)
                ? cost_at_least(board->grid, &board->rules, cell, box_nearest(&leg->goals, cell))
                : board_lower_bound(board, (Box){cell, cell}, leg->goals));
}

static Slot *slot_at(const LegSearch *leg, MazedCell cell) {
    return slot_of(leg, grid_node(leg->search->board->grid, cell));
}

/* False when out of memory. A tip is always added, so that its number is known. */
SPECIALISED bool offer(LegSearch *leg, State state) {
    Slot *slot = slot_at(leg, state.cell);
    for (uint32_t id = slot->first_state; id && state.parent; id = leg->states[id].next) {
        if (dominates(leg, &leg->states[id], &state)) {
            return true;
        }
    }
    if (leg->count >= leg->capacity) {
        leg->states = scratch_grow(leg->search->context->workspace, &STATES, leg->count + 256,
                                   sizeof *leg->states, &leg->capacity);
    }
    if (!leg->states || leg->count == DOMINATED || !frontier_reserve(&leg->frontier, 1)) {
        return false;
    }
    for (uint32_t *link = &slot->first_state; *link;) {
        State *other = &leg->states[*link];
        if (dominates(leg, &state, other)) {
            *link = other->next;
            other->next = DOMINATED;
        } else {
            link = &other->next;
        }
    }
    state.next = slot->first_state;
    slot->first_state = (uint32_t)leg->count;
    leg->states[leg->count] = state;
    frontier_push(&leg->frontier, key_of(leg, state.cost, state.cell), (Node)leg->count++);
    return true;
}

static bool follow_moves(LegSearch *leg, uint32_t id) {
    const Board *board = leg->search->board;
    State state = leg->states[id];
    Expansion moves;
    const Move *move = successors(&moves, board, grid_node(board->grid, state.cell));
    for (; move; move = next_move(&moves)) {
        double cost = state.cost + move->cost + turn_between(leg, state.way, move->way);
        State next = {cost, grid_cell(board->grid, move->node), move->way, 1, id, 0};
        if (cost <= leg->limit && !offer(leg, next)) {
            return false;
        }
    }
    return true;
}

static bool follow_jumps(LegSearch *leg, uint32_t id) {
    const Board *board = leg->search->board;
    State state = leg->states[id];
    Direction heading = (Direction)state.way;
    double moves[] = {board->grid->min_cost, board->grid->min_cost * board->rules.diagonal_cost};
    TurnPoint points[TURN_MOST_POINTS + 1];
    size_t count = turn_points_list(&leg->runs, !board_is(board, BOARD_STRAIGHT_ONLY), state.cell,
                                    heading, leg->ends, points);
    for (const TurnPoint *point = points; point < points + count; point++) {
        double cost = state.cost + (point->before_turn * moves[direction_is_diagonal(heading)] +
                                    point->after_turn * moves[direction_is_diagonal(point->way)] +
                                    leg->turns[heading][point->way]);
        MazedCell cell = cell_after(cell_after(state.cell, heading, point->before_turn), point->way,
                                    point->after_turn);
        if (cost <= leg->limit &&
            !offer(leg, (State){cost, cell, point->way, point->after_turn, id, 0})) {
            return false;
        }
    }
    return true;
}

static bool start_leg(LegSearch *leg, HeadingSearch *search, MazedCells ends) {
    const MazedGrid *grid = search->board->grid;
    MazedWorkspace *workspace = search->context->workspace;
    *leg = (LegSearch){search, ends, box_around(ends), search->limit, .count = 1};
    leg->slots = scratch_stamped(workspace, &SLOTS, (size_t)grid->node_count, sizeof *leg->slots,
                                 INT32_MAX, &leg->stamp);
    leg->jumps = search->may_jump && ends.count > 0 && turn_points_serve(search->board, ends.count);
    if (!leg->slots || (leg->jumps && !run_lengths_init(&leg->runs, search->board, workspace))) {
        return false;
    }
    for (Way from = 0; from <= WAY_LINK; from++) {
        for (Way to = 0; to <= WAY_LINK; to++) {
            double cost = turning_cost(search->turn_cost, from, to);
            leg->turns[from][to] = search->counts_turns && cost > 0 ? search->turn_cost : cost;
        }
    }
    for (size_t i = 0; i < ends.count; i++) {
        slot_at(leg, ends.cells[i])->stamp |= 1;
    }
    const Step *cheapest = step_at(search, search->tips[0]);
    double longest_jump = leg->jumps ? fmax(grid->rows, grid->cols) + TURN_STRETCH : 0;
    frontier_init_for_board(&leg->frontier, workspace, search->board, search->is_guided,
                            key_of(leg, cheapest->cost, grid_cell(grid, cheapest->node)),
                            2 * (search->turn_cost + longest_jump * search->board->max_move_cost));
    bool ok = true;
    for (size_t i = 0; i < search->tip_count && ok; i++) {
        const Step *tip = step_at(search, search->tips[i]);
        ok = offer(leg, (State){.cost = tip->cost, grid_cell(grid, tip->node), tip->way});
    }
    return ok;
}

/* Once a goal is reached it goes on for `margin` more, within which another heading may pay. */
static MazedStatus settle_all(LegSearch *leg, double margin) {
    StopMeter meter = {.stop = leg->search->context->stop};
    MazedStatus status = MAZED_OK;
    for (FrontierEntry entry; status == MAZED_OK && frontier_pop(&leg->frontier, &entry);) {
        const State *state = &leg->states[entry.node];
        if (state->next == DOMINATED || entry.key > leg->limit) {
            continue;
        }
        if (slot_at(leg, state->cell)->stamp & 1) {
            double enough = state->cost + margin;
            enough = leg->search->counts_turns ? enough + leg->search->turn_cost / 2
                                               : cost_with_ties(enough);
            leg->limit = fmin(leg->limit, enough);
        }
        /* A tip did not come from the cell behind it on this leg, so it takes every move. */
        bool has_room = leg->jumps && state->parent ? follow_jumps(leg, (uint32_t)entry.node)
                                                    : follow_moves(leg, (uint32_t)entry.node);
        status =
            has_room ? stop_meter_add(&meter, WORK_PER_STATE + leg->runs.work) : MAZED_NO_MEMORY;
        leg->runs.work = 0;
    }
    return status;
}

/* Copies the route to a state into the search's steps, and returns its last. */
static uint32_t keep_route(const LegSearch *leg, uint32_t id) {
    HeadingSearch *search = leg->search;
    const MazedGrid *grid = search->board->grid;
    size_t first = search->steps.size / sizeof(Step);
    size_t count = first;
    for (; leg->states[id].parent; id = leg->states[id].parent) {
        const State *state = &leg->states[id];
        const State *parent = &leg->states[state->parent];
        Step step = {state->cost, grid_node(grid, state->cell), state->way, 0, search->legs};
        bool is_done = false;
        for (int32_t moves = 1; !is_done; moves++) {
            Node before = leg->jumps ? step.node - direction_offset(grid, (Direction)step.way) : 0;
            is_done = !leg->jumps || before == grid_node(grid, parent->cell);
            count++;
            step.parent =
                is_done && !parent->parent ? search->tips[state->parent - 1] : (uint32_t)count;
            buffer_append(&search->steps, &step, sizeof step);
            step.node = before;
            step.way = moves < state->moves ? state->way : parent->way;
        }
    }
    return count > first ? (uint32_t)first : search->tips[id - 1];
}

/* Makes the states on the first of the cheapest ends the new tips, the cheapest first. */
static bool keep_arrivals(const LegSearch *leg) {
    HeadingSearch *search = leg->search;
    uint32_t tips[WAY_LINK + 1] = {0};
    size_t count = 0;
    double least = INFINITY;
    for (size_t i = 0; i < leg->ends.count && count == 0; i++) {
        const Slot *slot = slot_at(leg, leg->ends.cells[i]);
        for (uint32_t id = slot->first_state; id; id = leg->states[id].next) {
            double cost = leg->states[id].cost;
            if (cost <= leg->limit) {
                size_t place = cost < least ? 0 : count;
                tips[count++] = tips[0];
                tips[place] = keep_route(leg, id);
                least = fmin(least, cost);
            }
        }
    }
    if (count > 0) {
        memcpy(search->tips, tips, count * sizeof *tips);
        search->tip_count = count;
        search->legs++;
    }
    return count > 0;
}

MazedStatus headings_start(HeadingSearch *search, MazedCell source, Way heading) {
    Step start = {.node = grid_node(search->board->grid, source), .way = heading};
    buffer_append(&search->steps, &start, sizeof start);
    search->tip_count = 1;
    return search->steps.failed ? MAZED_NO_MEMORY : MAZED_OK;
}

MazedStatus headings_add_leg(HeadingSearch *search, MazedCells ends, bool is_last, bool *found) {
    LegSearch leg;
    MazedStatus status = start_leg(&leg, search, ends)
                             ? settle_all(&leg, is_last ? 0 : 2 * search->turn_cost)
                             : MAZED_NO_MEMORY;
    *found = status == MAZED_OK && keep_arrivals(&leg);
    return search->steps.failed ? MAZED_NO_MEMORY : status;
}

Move headings_tip(const HeadingSearch *search, size_t tip) {
    const Step *step = step_at(search, search->tips[tip]);
    return (Move){step->node, step->way, step->cost};
}

MazedStatus headings_mark_reach(HeadingSearch *search, uint64_t *plane) {
    LegSearch leg;
    MazedStatus status =
        start_leg(&leg, search, (MazedCells){0}) ? settle_all(&leg, 0) : MAZED_NO_MEMORY;
    for (size_t id = 1; id < leg.count && status == MAZED_OK; id++) {
        plane_set_bits(plane, grid_node(search->board->grid, leg.states[id].cell), 1);
    }
    return status;
}

/* Turns the chain from the cheapest tip round, and returns the step after the source. */
static uint32_t reverse_cheapest(HeadingSearch *search) {
    uint32_t next = 0;
    for (uint32_t at = search->tips[0]; at;) {
        uint32_t parent = step_at(search, at)->parent;
        step_at(search, at)->parent = next;
        next = at;
        at = parent;
    }
    return next;
}

MazedStatus headings_trace(HeadingSearch *search, MazedStatus (*take)(void *taker, MazedRoute *leg),
                           void *taker) {
    const MazedGrid *grid = search->board->grid;
    const Step *step = step_at(search, 0);
    uint32_t next = reverse_cheapest(search);
    MazedRoute route = {0};
    MazedStatus status = MAZED_OK;
    for (uint32_t leg = 0; leg < search->legs && status == MAZED_OK; leg++) {
        double cost_before = step->cost;
        status = route_start(&route, grid, grid_cell(grid, step->node));
        for (; next && step_at(search, next)->leg == leg && status == MAZED_OK; route.length++) {
            step = step_at(search, next);
            next = step->parent;
            status = route_add_move(&route, step->way, grid_cell(grid, step->node));
        }
        route.cost = step->cost - cost_before;
        if (status == MAZED_OK) {
            status = take(taker, &route);
        }
    }
    route_free(&route);
    return status;
}

void headings_free(HeadingSearch *search) {
    buffer_free(&search->steps);
}
