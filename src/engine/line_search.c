/* A line search (Mikami and Tabuchi, 1968) over the moves that lie on cheapest routes. It runs back
 * from the end in rounds: straight lines are extended from every cell that the round before
 * reached, so the round that first reaches the source counts the turns.
 *
 * A move's slack is what it costs beyond the difference of the search's costs at its two ends. A
 * route is a cheapest one while its slack adds up to no more than the tolerance for costs. */
#include "engine/line_search.h"

#include <float.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "solver/workspace.h"

static const ScratchKey CROSSED = {"lines crossed"};
static const ScratchKey ENTRIES = {"lines entries"};

enum { STAMP_SHIFT = HEADING_COUNT, ALL_WAYS = (1 << ALL_DIRECTIONS) - 1 };

typedef struct {
    Node node;
    uint32_t parent; /* where its line started; itself for an end */
    Way way;         /* toward its parent */
    float slack;     /* as a part of the tolerance */
} Entry;

/* Moves of one way, up to a node. */
typedef struct {
    Way way;
    Node end;
} Run;

typedef struct {
    const SearchTree *search;
    const MazedContext *context;
    Node source;
    double tolerance;
    uint16_t *crossed; /* by node: a stamp, and a bit for each heading with which it was left */
    unsigned uncrossed;
    Entry *entries;
    size_t count;
    size_t capacity;
    StopMeter meter;
    Buffer *runs;
    Departures *departures;
} Lines;

static bool has_entry(const Lines *lines, Node node) {
    return lines->crossed[node] >= lines->uncrossed;
}

static bool was_crossed(const Lines *lines, Node node, Way way) {
    return has_entry(lines, node) && lines->crossed[node] >> heading_of(way) & 1;
}

static MazedStatus enqueue(Lines *lines, Entry entry) {
    if (lines->count == lines->capacity) {
        lines->entries = scratch_grow(lines->context->workspace, &ENTRIES, lines->count + 64,
                                      sizeof *lines->entries, &lines->capacity);
        if (!lines->entries) {
            return MAZED_NO_MEMORY;
        }
    }
    lines->entries[lines->count++] = entry;
    if (!has_entry(lines, entry.node)) {
        lines->crossed[entry.node] = (uint16_t)lines->uncrossed;
    }
    return MAZED_OK;
}

static void record_departure(Lines *lines, Entry entry) {
    unsigned heading = heading_of(entry.way);
    Departures *departures = lines->departures;
    departures->headings |= 1U << heading;
    departures->first_run[heading] = lines->runs->size / sizeof(Run);
    for (bool is_end = false; !is_end; departures->run_count[heading]++) {
        const Entry *parent = &lines->entries[entry.parent];
        buffer_append(lines->runs, &(Run){entry.way, parent->node}, sizeof(Run));
        is_end = parent->parent == entry.parent;
        entry = *parent;
    }
}

/* Moves `entry` back along `move`, unless that is on no cheapest route or was done before. */
SPECIALISED bool step_back(const Lines *lines, Entry *entry, const Move *move) {
    const SearchTree *search = lines->search;
    Node node = entry->node;
    if (!search_has_settled(search, move->node) || was_crossed(lines, move->node, move->way)) {
        return false;
    }
    if (search->has_levels) {
        *entry = (Entry){move->node, entry->parent, move->way, 0};
        return search_is_level_before(search, move->node, node);
    }
    /* The search's own moves are free, so that rounding cannot cut the source off. */
    if (search_is_origin(search, node) || search_arrival(search, node).way != move->way) {
        double excess = search->costs[move->node] + move->cost - search->costs[node];
        entry->slack += (float)fmin(excess / lines->tolerance, 2);
    }
    entry->node = move->node;
    entry->way = move->way;
    return entry->slack <= 1;
}

/* Notes that the entry's node can be left in its way. A link gets an entry of its own in any case.
 */
SPECIALISED MazedStatus cross(Lines *lines, Entry entry) {
    bool is_new = !has_entry(lines, entry.node) || entry.way >= WAY_LINK;
    MazedStatus status = is_new ? enqueue(lines, entry) : MAZED_OK;
    if (status == MAZED_OK) {
        lines->crossed[entry.node] |= (uint16_t)(1U << heading_of(entry.way));
        if (entry.node == lines->source) {
            record_departure(lines, entry);
        }
    }
    if (status != MAZED_OK) {
        return status;
    }
    return stop_meter_add(&lines->meter, 2);
}

/* The step that enters `node` in this direction. A plain board has no need to list the others. */
static const Move *step_into(Expansion *moves, const Board *board, Node node, Direction way) {
    if (!board_is(board, BOARD_PLAIN)) {
        return find_move(moves, board, node, true, way);
    }
    moves->moves[0] = (Move){node - direction_offset(board->grid, way), way,
                             move_cost(board->grid, &board->rules, way, node)};
    bool is_barred = direction_is_diagonal(way) &&
                     !(moves_from(board->grid, board->rules.diagonal, node) >> (way ^ 2) & 1);
    return is_barred ? NULL : moves->moves;
}

/* Most lines end at once. Finding which do without a branch saves most of their time. */
static unsigned ways_from_level_before(const SearchTree *search, Node node) {
    unsigned ways = 0;
    for (Direction way = DOWN; way <= LEFT; way++) {
        Node before = node - direction_offset(search->board->grid, way);
        ways |= (unsigned)search_is_level_before(search, before, node) << way;
    }
    return ways;
}

/* Follows steps backwards from an entry, in each of the directions that `ways` has a bit for. */
static MazedStatus extend(Lines *lines, size_t from, unsigned ways) {
    const Board *board = lines->search->board;
    ways &= board_is(board, BOARD_STRAIGHT_ONLY) ? (1U << STRAIGHT_DIRECTIONS) - 1 : ALL_WAYS;
    if (lines->search->has_levels) {
        ways &= ways_from_level_before(lines->search, lines->entries[from].node);
    }
    MazedStatus status = stop_meter_add(&lines->meter, ALL_DIRECTIONS);
    for (; ways && status == MAZED_OK; ways &= ways - 1) {
        Entry entry = lines->entries[from];
        entry.parent = (uint32_t)from;
        do {
            Expansion moves;
            const Move *move = step_into(&moves, board, entry.node, (Direction)__builtin_ctz(ways));
            if (!move || !step_back(lines, &entry, move)) {
                break;
            }
            status = cross(lines, entry);
        } while (status == MAZED_OK && entry.node != lines->source);
    }
    return status;
}

/* A link into an entry costs no turn, and nor does the line that leads to it. So both belong to the
 * round that made the entry. */
static MazedStatus follow_links(Lines *lines, size_t first) {
    const Board *board = lines->search->board;
    MazedStatus status = MAZED_OK;
    for (size_t at = first; board->grid->links && at < lines->count && status == MAZED_OK; at++) {
        Expansion moves;
        const Move *move = predecessors(&moves, board, lines->entries[at].node);
        for (; move && status == MAZED_OK; move = next_move(&moves)) {
            Entry entry = lines->entries[at];
            entry.parent = (uint32_t)at;
            if (move->way >= WAY_LINK && step_back(lines, &entry, move)) {
                status = cross(lines, entry);
                if (status == MAZED_OK) {
                    status = extend(lines, lines->count - 1, ALL_WAYS);
                }
            }
        }
    }
    return status;
}

/* Extends lines from the entries that start at `first`, and leaves `first` at the new ones. */
static MazedStatus run_round(Lines *lines, size_t *first, unsigned ways, bool is_first_round) {
    size_t end = lines->count;
    MazedStatus status = MAZED_OK;
    for (size_t from = *first; from < end && status == MAZED_OK; from++) {
        status = extend(lines, from, ways);
    }
    *first = is_first_round ? 0 : end;
    if (status != MAZED_OK) {
        return status;
    }
    return follow_links(lines, *first);
}

static MazedStatus enqueue_cheapest_ends(Lines *lines, MazedCells ends, double least) {
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < ends.count && status == MAZED_OK; i++) {
        Node node = grid_node(lines->search->board->grid, ends.cells[i]);
        double slack = (search_cost(lines->search, node) - least) / lines->tolerance;
        if (slack <= 1 && !has_entry(lines, node)) {
            status = enqueue(lines, (Entry){node, (uint32_t)lines->count, 0, (float)slack});
        }
    }
    return status;
}

MazedStatus line_search_prepare(const Board *board, MazedAlgorithm method, MazedCell source,
                                MazedCells ends, double limit, const MazedContext *context,
                                SearchedLeg *leg) {
    *leg = (SearchedLeg){.source = source, .ends = ends};
    bool stays = ends.count == 0;
    for (size_t i = 0; i < ends.count && !stays; i++) {
        stays = cell_equal(source, ends.cells[i]);
    }
    if (stays) {
        return MAZED_OK;
    }
    SearchPlan plan = {.method = method,
                       .origins = {&source, 1},
                       .goals = ends,
                       .nearest_goal = true,
                       .goal_costs_only = true,
                       .has_max_cost = limit < INFINITY,
                       .max_cost = limit};
    MazedStatus status = search_run(board, &plan, context, &leg->search);
    leg->cost = INFINITY;
    for (size_t i = 0; i < ends.count && status == MAZED_OK; i++) {
        leg->cost = fmin(leg->cost, search_cell_cost(&leg->search, ends.cells[i]));
    }
    leg->has_moves = leg->cost < INFINITY;
    return status;
}

MazedStatus line_search(const SearchedLeg *leg, unsigned onward, const MazedContext *context,
                        Buffer *runs, Departures *departures) {
    const MazedGrid *grid = leg->search.board->grid;
    uint32_t stamp = 0;
    uint16_t *crossed = scratch_stamped(context->workspace, &CROSSED, (size_t)grid->node_count,
                                        sizeof *crossed, UINT16_MAX >> STAMP_SHIFT, &stamp);
    Lines lines = {.search = &leg->search,
                   .context = context,
                   .source = grid_node(grid, leg->source),
                   .tolerance = fmax(leg->cost * COST_TOLERANCE, DBL_MIN),
                   .crossed = crossed,
                   .uncrossed = stamp << STAMP_SHIFT,
                   .meter = {.stop = context->stop},
                   .runs = runs,
                   .departures = departures};
    *departures = (Departures){0};
    MazedStatus status =
        crossed ? enqueue_cheapest_ends(&lines, leg->ends, leg->cost) : MAZED_NO_MEMORY;
    /* Lines that run straight on into the next leg save a turn, so they have a round of their own.
     */
    size_t first = 0;
    onward = onward >> ANY_HEADING & 1 ? ALL_WAYS : onward;
    if (status == MAZED_OK) {
        status = run_round(&lines, &first, onward, true);
    }
    for (; first < lines.count && !departures->headings && status == MAZED_OK;
         departures->turns++) {
        status = run_round(&lines, &first, ALL_WAYS, false);
    }
    return runs->failed ? MAZED_NO_MEMORY : status;
}

MazedStatus departure_route(const Board *board, const Buffer *runs, const Departures *departures,
                            unsigned heading, MazedRoute *route, Way *last_way) {
    const Run *run = (const Run *)runs->data + departures->first_run[heading];
    Node node = grid_node(board->grid, route_end(route));
    MazedStatus status = MAZED_OK;
    for (size_t left = departures->run_count[heading]; left > 0; left--, run++) {
        do {
            Expansion moves;
            node = find_move(&moves, board, node, false, run->way)->node;
            if (status == MAZED_OK) {
                status = route_add_move(route, run->way, grid_cell(board->grid, node));
            }
        } while (node != run->end);
        *last_way = run->way;
    }
    return status;
}
