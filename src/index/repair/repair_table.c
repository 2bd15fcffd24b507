/* A table starts as the old one. An entry is in doubt if one of its cheapest routes passes a cell
 * that lost a move, or if the way by the portals could be cheaper. Those are repaired one by one,
 * until a line has cost as much as the search that would fill it. */
#include <string.h>

#include "base/team.h"
#include "grid/tolerance.h"
#include "index/repair/repair_route.h"
#include "solver/workspace.h"

static const ScratchKey CELLS = {"repair table cells"};
static const ScratchKey LEGS = {"repair table legs"};
static const ScratchKey NEAREST = {"repair table nearest"};

/* Checking an entry against more cells takes longer than looking at its route. */
enum { MOST_CELLS_TO_CHECK = 4096, MOST_LEGS_AT_ONCE = 1 << 20 };

/* With fewer entries in doubt, they are repaired sooner than components are found. */
enum { LEAST_DOUBTS_FOR_COMPONENTS = 8 };

/* How long a repair takes is judged after this many. With landmarks, one search of the whole board
 * is worth up to so many routes. */
enum { TRIALS = 4, MOST_LANDMARK_ROUTES = 32 };

typedef enum { WHOLE_TABLE, ABOVE_DIAGONAL, BELOW_DIAGONAL } TablePart;

typedef struct {
    const Repair *repair;
    MazedCells sources;
    MazedCells destinations;
    double *costs;
    TablePart part;       /* that is being repaired */
    int64_t most_repairs; /* a line with more doubts is left to a search */
} Table;

/* Old costs from each source to some cells, and from those to each destination. */
typedef struct {
    size_t count;
    double *before; /* by source and cell */
    double *after;  /* by cell and destination */
} Legs;

typedef void UseLegs(const Table *table, Legs legs, void *user);

static MazedStatus measure_legs(const Table *table, MazedCells cells, UseLegs *use, void *user,
                                const MazedContext *context) {
    const Index *index = table->repair->index;
    size_t ends = table->sources.count + table->destinations.count;
    size_t at_once = MOST_LEGS_AT_ONCE / ends + 1;
    MazedStatus status = MAZED_OK;
    for (size_t first = 0; first < cells.count && status == MAZED_OK; first += at_once) {
        MazedCells some = {cells.cells + first,
                           cells.count - first < at_once ? cells.count - first : at_once};
        Legs legs = {.count = some.count,
                     .before =
                         scratch_get(context->workspace, &LEGS, some.count * ends, sizeof(double))};
        if (!legs.before) {
            return MAZED_NO_MEMORY;
        }
        legs.after = legs.before + some.count * table->sources.count;
        status = index_table(index, table->sources, some, context, legs.before);
        if (status == MAZED_OK) {
            status = index_table(index, some, table->destinations, context, legs.after);
        }
        if (status == MAZED_OK) {
            use(table, legs, user);
        }
    }
    return status;
}

/* `user` is the question's MazedStop, at which it leaves off. */
static void doubt_passing(const Table *table, Legs legs, void *user) {
    size_t columns = table->destinations.count;
    for (size_t row = 0; row < table->sources.count && stop_check(user) == MAZED_OK; row++) {
        double *costs = table->costs + row * columns;
        for (size_t cell = 0; cell < legs.count; cell++) {
            double before = legs.before[row * legs.count + cell];
            const double *after = legs.after + cell * columns;
            for (size_t i = 0; i < columns; i++) {
                double by_cell = before + after[i];
                costs[i] =
                    by_cell <= costs[i] * ROUTE_ROUNDING && by_cell < INFINITY ? NAN : costs[i];
            }
        }
    }
}

/* Lists the cells that a route must pass to take a move that is gone or more expensive. */
static size_t list_worsened(const Repair *repair, MazedCell *cells) {
    const Board *old = repair->index->board;
    const MazedGrid *grid = repair->board->grid;
    bool minds_corners = old->rules.diagonal == MAZED_DIAGONAL_NO_CORNER_CUTTING ||
                         old->rules.diagonal == MAZED_DIAGONAL_CORNER_CUTTING;
    size_t count = 0;
    for (size_t i = 0; i < repair->difference->count; i++) {
        Node node = repair->difference->nodes[i];
        bool is_closed = !grid_is_open(grid, node);
        if (!is_closed && (!grid_is_open(old->grid, node) ||
                           grid_node_cost(grid, node) < grid_node_cost(old->grid, node))) {
            continue;
        }
        cells[count++] = grid_cell(grid, node);
        Expansion moves;
        const Move *move = is_closed && minds_corners ? predecessors(&moves, old, node) : NULL;
        for (; move; move = next_move(&moves)) {
            if (move->way < STRAIGHT_DIRECTIONS && grid_is_open(grid, move->node)) {
                cells[count++] = grid_cell(grid, move->node);
            }
        }
    }
    return count;
}

/* `user` holds the cost to the nearest of the cells for each source, and then from it for each
 * destination. */
static void note_nearest(const Table *table, Legs legs, void *user) {
    double *before = user;
    double *after = before + table->sources.count;
    for (size_t cell = 0; cell < legs.count; cell++) {
        for (size_t i = 0; i < table->sources.count; i++) {
            before[i] = fmin(before[i], legs.before[i * legs.count + cell]);
        }
        for (size_t i = 0; i < table->destinations.count; i++) {
            after[i] = fmin(after[i], legs.after[cell * table->destinations.count + i]);
        }
    }
}

static MazedStatus doubt_by_portals(const Table *table, const Changes *changes,
                                    const MazedContext *context) {
    size_t rows = table->sources.count;
    size_t columns = table->destinations.count;
    double *nearest = scratch_get(context->workspace, &NEAREST, rows + columns, sizeof *nearest);
    if (!nearest) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < rows + columns; i++) { /* an opened cell is a portal itself */
        MazedCell cell = i < rows ? table->sources.cells[i] : table->destinations.cells[i - rows];
        nearest[i] = changes_was_open(changes, cell) ? INFINITY : 0;
    }
    MazedCells portals = {changes->portals.cells, changes->portals.count};
    MazedStatus status = measure_legs(table, portals, note_nearest, nearest, context);
    for (size_t row = 0; row < rows; row++) {
        double *costs = table->costs + row * columns;
        for (size_t i = 0; i < columns; i++) {
            costs[i] = nearest[row] + nearest[rows + i] < costs[i] ? NAN : costs[i];
        }
    }
    return status;
}

static MazedStatus doubt_old_table(const Table *table, const Changes *changes,
                                   const MazedContext *context) {
    const Repair *repair = table->repair;
    MazedCell *cells = scratch_get(context->workspace, &CELLS, repair->difference->count,
                                   (1 + STRAIGHT_DIRECTIONS) * sizeof *cells);
    MazedStatus status = cells ? index_table(repair->index, table->sources, table->destinations,
                                             context, table->costs)
                               : MAZED_NO_MEMORY;
    if (status == MAZED_OK) {
        status = measure_legs(table, (MazedCells){cells, list_worsened(repair, cells)},
                              doubt_passing, (void *)context->stop, context);
    }
    if (status == MAZED_OK) {
        status = stop_check(context->stop);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return changes->portals.count > 0 ? doubt_by_portals(table, changes, context) : MAZED_OK;
}

/* Settles the entries whose ends are closed, the same or, if there are `components`, apart. Returns
 * how many stay in doubt. */
static size_t settle_plain_cases(const Table *table, const Components *components) {
    const Board *board = table->repair->board;
    size_t doubts = 0;
    double *cost = table->costs;
    for (size_t row = 0; row < table->sources.count; row++) {
        Node from = grid_node(board->grid, table->sources.cells[row]);
        for (size_t i = 0; i < table->destinations.count; i++, cost++) {
            Node to = grid_node(board->grid, table->destinations.cells[i]);
            if (!grid_is_open(board->grid, from) || !grid_is_open(board->grid, to) ||
                (components && isnan(*cost) &&
                 component_of(components, board->rules.diagonal, from) !=
                     component_of(components, board->rules.diagonal, to))) {
                *cost = INFINITY;
            } else if (from == to) {
                *cost = 0;
            }
            doubts += isnan(*cost) != 0;
        }
    }
    return doubts;
}

static Effort effort_for_line(const Index *index) {
    return (Effort){.limit = INFINITY, .most_rise = INFINITY, .work = work_of_search(index)};
}

static MazedStatus repair_entry(const Table *table, Changes *changes, size_t at,
                                const MazedContext *context, Effort *effort, MazedRoute *route) {
    size_t columns = table->destinations.count;
    Leg leg = {table->sources.cells[at / columns], table->destinations.cells[at % columns],
               .want_path = false};
    MazedStatus status = repair_route(changes, &leg, context, effort, route);
    table->costs[at] = !effort->answered ? NAN : route_exists(route) ? route->cost : INFINITY;
    if (status != MAZED_OK) {
        return status;
    }
    return stop_check(context->stop);
}

/* With landmarks every entry is a search, so a few of them tell all lines whether to begin. */
static MazedStatus try_landmarks(Table *table, Changes *changes, const MazedContext *context) {
    size_t rows = table->sources.count;
    size_t columns = table->destinations.count;
    table->most_repairs = MOST_LANDMARK_ROUTES;
    if (rows < TRIALS || columns < TRIALS || rows > MOST_LANDMARK_ROUTES ||
        columns > MOST_LANDMARK_ROUTES) {
        return MAZED_OK;
    }
    Effort effort = effort_for_line(table->repair->index);
    int64_t whole = effort.work;
    MazedRoute route = {0};
    MazedStatus status = MAZED_OK;
    for (size_t trial = 0; trial < TRIALS && status == MAZED_OK; trial++) {
        size_t row = rows * trial / TRIALS;
        size_t at = row * columns + (row + 1 + trial) % columns;
        if (isnan(table->costs[at])) {
            status = repair_entry(table, changes, at, context, &effort, &route);
        }
    }
    route_free(&route);
    int64_t affordable = whole * TRIALS / (whole - effort.work + 1);
    table->most_repairs = affordable < MOST_LANDMARK_ROUTES ? affordable : MOST_LANDMARK_ROUTES;
    return status;
}

/* A line is a row, or a column if there are fewer of those. */
static MazedStatus repair_line(void *job, size_t line, const MazedContext *context) {
    const Table *table = job;
    const Index *index = table->repair->index;
    size_t columns = table->destinations.count;
    bool is_column = columns < table->sources.count;
    size_t first = is_column ? line : line * columns;
    size_t stride = is_column ? columns : 1;
    size_t length = is_column ? table->sources.count : columns;
    size_t begin = table->part == ABOVE_DIAGONAL ? line : 0;
    int64_t left = 0;
    for (size_t i = begin; i < length; i++) {
        bool is_in_doubt = isnan(table->costs[first + i * stride]);
        if (is_in_doubt && table->part == BELOW_DIAGONAL && i > line) {
            return MAZED_OK; /* it has given up already */
        }
        left += is_in_doubt;
    }
    Changes *changes = changes_of(table->repair, context->workspace);
    MazedStatus status = changes ? MAZED_OK : MAZED_NO_MEMORY;
    Effort effort = effort_for_line(index);
    effort.answered = left <= table->most_repairs;
    MazedRoute route = {0};
    int64_t done = 0;
    for (size_t i = begin; i < length && effort.answered && status == MAZED_OK; i++) {
        size_t at = first + i * stride;
        if (!isnan(table->costs[at])) {
            continue;
        }
        status = repair_entry(table, changes, at, context, &effort, &route);
        int64_t pace = (work_of_search(index) - effort.work) / ++done;
        effort.answered &= done < TRIALS || pace * (left - done) <= work_of_search(index);
    }
    route_free(&route);
    return status;
}

/* Where each route costs what its reverse does, half of a square table gives the rest. */
static MazedStatus repair_lines(Table *table, const MazedContext *context) {
    size_t rows = table->sources.count;
    size_t columns = table->destinations.count;
    if (rows != columns || !board_is(table->repair->board, BOARD_SYMMETRIC) ||
        memcmp(table->sources.cells, table->destinations.cells, rows * sizeof(MazedCell)) != 0) {
        return team_run(context, repair_line, table, rows < columns ? rows : columns);
    }
    table->part = ABOVE_DIAGONAL;
    MazedStatus status = team_run(context, repair_line, table, rows);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < row; column++) {
            double *cost = &table->costs[row * columns + column];
            *cost = isnan(*cost) ? table->costs[column * columns + row] : *cost;
        }
    }
    table->part = BELOW_DIAGONAL;
    if (status != MAZED_OK) {
        return status;
    }
    return team_run(context, repair_line, table, rows);
}

/* False if each closed cell stands alone, and the open ones around it still join up. */
static bool may_disconnect(const Repair *repair) {
    const Difference *difference = repair->difference;
    const MazedGrid *grid = repair->board->grid;
    bool may =
        difference->closes && (difference->has_many || !board_is(repair->board, BOARD_PLAIN));
    for (size_t i = 0; i < difference->count && !may; i++) {
        Node node = difference->nodes[i];
        unsigned around = moves_from(grid, MAZED_DIAGONAL_NO_CORNER_CUTTING, node);
        int sides = __builtin_popcount(around & ((1U << STRAIGHT_DIRECTIONS) - 1));
        may = !grid_is_open(grid, node) &&
              (sides - __builtin_popcount(around >> STRAIGHT_DIRECTIONS) > 1 ||
               around !=
                   moves_from(repair->index->board->grid, MAZED_DIAGONAL_NO_CORNER_CUTTING, node));
    }
    return may;
}

MazedStatus repair_table(const Repair *repair, MazedCells sources, MazedCells destinations,
                         const MazedContext *context, double *costs) {
    const Difference *difference = repair->difference;
    Table table = {repair, sources, destinations, costs, WHOLE_TABLE, INT64_MAX};
    size_t count = sources.count * destinations.count;
    Changes *changes = changes_of(repair, context->workspace);
    if (!changes) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = MAZED_OK;
    if (count > 0 && index_has_tables(repair->index) && !changes->portals.overflows &&
        !difference->bars_moves && !difference->has_many &&
        difference->count * STRAIGHT_DIRECTIONS <=
            (count < MOST_CELLS_TO_CHECK ? count : MOST_CELLS_TO_CHECK)) {
        status = doubt_old_table(&table, changes, context);
    } else {
        for (size_t i = 0; i < count; i++) {
            costs[i] = NAN;
        }
    }
    if (status != MAZED_OK) {
        return status;
    }
    size_t doubts = settle_plain_cases(&table, NULL);
    if (doubts >= LEAST_DOUBTS_FOR_COMPONENTS && may_disconnect(repair)) {
        Components components;
        status = components_build(&components, repair->board->grid, context->stop);
        doubts = status == MAZED_OK ? settle_plain_cases(&table, &components) : 0;
        components_free(&components);
    }
    if (doubts > 0 && !index_has_tables(repair->index)) {
        status = try_landmarks(&table, changes, context);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return doubts > 0 ? repair_lines(&table, context) : MAZED_OK;
}
