/* The search of junctions.h on the grid's own bits, so that it needs no view. From a junction it
 * follows each run that lies on it, row by row, until the way forks or ends. A row takes about the
 * same time however many cells its run has.
 *
 * It starts at the destination, so that the path is traced in order. */

#include <string.h>

#include "solver/bitboard/junctions.h"
#include "solver/bitboard/searches.h"
#include "solver/workspace.h"

static const ScratchKey WAYPOINTS = {"run waypoints"};

/* After this many runs a walk waits for its turn, in case it leads away from the goal. */
enum { LONGEST_WALK = 32 };

/* Passed at once, or fewer of a wide run, so that a walk is over soon. */
enum { MOST_EQUAL_ROWS = 256 };

enum { NODES_PER_JUNCTION = 256 };

/* It gives up after about as long as a flood of the whole grid would take. */
enum { NODES_PER_WORK = 4, LEAST_WORK = 4096, WORK_PER_WALK = 8, CELLS_PER_WORK = 512 };

/* The cells that one read gives. */
enum { WINDOW = 56 };

/* A run, by its nodes. The first is its place. */
typedef struct {
    ptrdiff_t first;
    ptrdiff_t end;
} Span;

typedef struct {
    JunctionSearch junctions;
    const MazedGrid *grid;
    /* Each walk that gave a label: its junction, and then the runs that it entered. A label's `way`
     * is where they lie here. */
    Waypoint *waypoints;
    int32_t waypoint_count;
    size_t waypoint_room;
} RunSearch;

/* At least WINDOW cells from `node` on. */
static inline uint64_t window(const uint64_t *open, ptrdiff_t node) {
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) {
        return plane_bits(open, (Node)node);
    }
    uint64_t bits;
    memcpy(&bits, (const char *)open + (node >> 3), sizeof bits);
    return bits >> (node & 7);
}

/* The first open node from `node` on, but at most WINDOW further. */
static inline ptrdiff_t open_nearby(const uint64_t *open, ptrdiff_t node) {
    return node + __builtin_ctzll(window(open, node) | UINT64_C(1) << WINDOW);
}

/* The same at any distance. It is `end` or more if there is none before that. */
static inline ptrdiff_t next_open(const uint64_t *open, ptrdiff_t node, ptrdiff_t end) {
    for (;; node += WINDOW) {
        ptrdiff_t found = open_nearby(open, node);
        if (__builtin_expect(found < node + WINDOW, true) || found >= end) {
            return found;
        }
    }
}

static inline ptrdiff_t next_wall(const uint64_t *open, ptrdiff_t node) {
    for (;; node += WINDOW) {
        uint64_t walls = ~window(open, node) << (64 - WINDOW);
        if (walls) {
            return node + __builtin_ctzll(walls) - (64 - WINDOW);
        }
    }
}

/* The node after the last wall before `node`. */
static inline ptrdiff_t run_first(const uint64_t *open, ptrdiff_t node) {
    for (;; node -= WINDOW) {
        uint64_t walls = ~window(open, node - WINDOW) << (64 - WINDOW);
        if (__builtin_expect(walls != 0, true)) {
            return node - __builtin_clzll(walls);
        }
    }
}

static inline Span span_around(const uint64_t *open, ptrdiff_t node) {
    return (Span){run_first(open, node), next_wall(open, node)};
}

/* How many times a run can move on by `step` and stay the same, short of the goal's run. */
static inline int32_t equal_rows(const uint64_t *open, Span run, ptrdiff_t step, ptrdiff_t goal) {
    ptrdiff_t width = run.end - run.first;
    int32_t rows = 0;
    ptrdiff_t first = run.first + step;
    if (width + 2 <= WINDOW) {
        uint64_t mask = (UINT64_C(4) << width) - 1;
        for (; rows < MOST_EQUAL_ROWS && first != goal &&
               (window(open, first - 1) & mask) == mask / 2 - 1;
             first += step) {
            rows++;
        }
        return rows;
    }
    for (; (ptrdiff_t)rows * width < (ptrdiff_t)MOST_EQUAL_ROWS * WINDOW && first != goal &&
           !(window(open, first - 1) & 1) && next_wall(open, first) == first + width;
         first += step) {
        rows++;
    }
    return rows;
}

static bool grow_waypoints(RunSearch *search) {
    Waypoint *waypoints = scratch_grow(search->junctions.workspace, &WAYPOINTS,
                                       (size_t)search->waypoint_count + 16 * (size_t)LONGEST_WALK,
                                       sizeof *waypoints, &search->waypoint_room);
    if (!waypoints) {
        junctions_fail(&search->junctions, MAZED_NO_MEMORY);
        return false;
    }
    search->waypoints = waypoints;
    return true;
}

/* Moves a walker from `former` into `run`, which lies one row `down`, and on to the next junction.
 * Adds the runs after `first`, and returns the last of them, or NULL at a dead end. `cells`
 * counts roughly those that it reads. */
SPECIALISED Waypoint *follow(const RunSearch *search, const Metric *metric, Walker *walker,
                             Span former, Span run, int32_t down, Waypoint *first,
                             ptrdiff_t *cells) {
    const uint64_t *open = search->grid->open;
    ptrdiff_t step = (ptrdiff_t)down * search->grid->pitch;
    ptrdiff_t origin = former.first - first->run.first; /* the node of this row's column 0 */
    Profile profile = walker->profile;
    int32_t row = walker->row;
    for (Waypoint *last = first + 1;; last++) {
        origin += step;
        row += down;
        *cells += run.end - run.first;
        Run cols = {(int32_t)(run.first - origin), (int32_t)(run.end - origin)};
        profile = profile_crossed(metric, profile, last[-1].run, cols);
        *last = (Waypoint){cols, row, profile.cols[0]};
        bool stops = run.first == search->junctions.goal.place || last == first + LONGEST_WALK;
        ptrdiff_t from = run.first - metric->touch;
        ptrdiff_t to = run.end + metric->touch;
        if (stops || open_nearby(open, from - step) < former.first ||
            open_nearby(open, former.end) < to - step) {
            *walker = (Walker){profile, row, (int32_t)run.first};
            return last;
        }
        if (((run.first - former.first - step) | (run.end - former.end - step)) == 0) {
            int32_t rows = equal_rows(open, run, step, search->junctions.goal.place);
            profile = profile_within(profile_carried(metric, profile, rows), cols);
            row += rows * down;
            *cells += rows * (run.end - run.first + WINDOW);
            origin += rows * step;
            run = (Span){run.first + rows * step, run.end + rows * step};
            from += rows * step;
            to += rows * step;
        }
        ptrdiff_t door = next_open(open, from + step, to + step);
        if (door >= to + step) {
            return NULL;
        }
        ptrdiff_t widened = run_first(open, from + step);
        former = run;
        run = (Span){door == from + step ? widened : door, next_wall(open, door)};
        if (open_nearby(open, run.end) < to + step) {
            *walker = (Walker){profile, row, (int32_t)former.first};
            if (row != last->row) {
                *++last = (Waypoint){cols, row, profile.cols[0]};
            }
            return last;
        }
    }
}

SPECIALISED void walk(RunSearch *search, const Metric *metric, int32_t label, Span here, Span run,
                      int32_t down) {
    JunctionSearch *junctions = &search->junctions;
    if (junctions->work_left < 0 ||
        ((size_t)search->waypoint_count + LONGEST_WALK + 2 > search->waypoint_room &&
         !grow_waypoints(search))) {
        return;
    }
    Walker walker = junctions->labels[label].at;
    Waypoint *first = &search->waypoints[search->waypoint_count];
    *first = search->waypoints[junctions->labels[label].way.last];
    ptrdiff_t cells = 0;
    Waypoint *last = follow(search, metric, &walker, here, run, down, first, &cells);
    junctions_spend(junctions, WORK_PER_WALK + cells / CELLS_PER_WORK);
    if (!last) {
        return;
    }
    Passage way = {label, search->waypoint_count, (int32_t)(last - search->waypoints)};
    search->waypoint_count = way.last + 1;
    if (walker.place == search->junctions.goal.place) {
        junctions_finish(junctions, walker, junctions->goal, way);
    } else {
        junctions_arrive(junctions, walker, way);
    }
}

/* Walks every way from a label's junction, but the one that it came by. */
SPECIALISED void expand(RunSearch *search, const Metric *metric, int32_t label) {
    const MazedGrid *grid = search->grid;
    const Label *taken = &search->junctions.labels[label];
    const Waypoint *last = &search->waypoints[taken->way.last];
    Span here = {taken->at.place, taken->at.place + last->run.end - last->run.first};
    Node back = grid_node(
        grid, (MazedCell){last->row + sign_of(last[-1].row - last->row), last[-1].run.first});
    for (int32_t down = -1; down <= 1; down += 2) {
        ptrdiff_t step = (ptrdiff_t)down * grid->pitch;
        ptrdiff_t end = here.end + step + metric->touch;
        for (ptrdiff_t door = here.first + step - metric->touch;
             (door = next_open(grid->open, door, end)) < end;) {
            Span run = span_around(grid->open, door);
            if (run.first != back) {
                walk(search, metric, label, here, run, down);
            }
            door = run.end;
        }
    }
}

SPECIALISED void explore(RunSearch *search, Metric metric) {
    for (int32_t label; (label = junctions_take(&search->junctions)) != NO_LABEL;) {
        expand(search, &metric, label);
    }
}

CPU_AVX2 __attribute__((flatten)) static void explore_with_avx2(RunSearch *search, Metric metric) {
    if (metric.cut) {
        explore(search, metric);
    } else { /* as constants, they leave the registers free */
        explore(search, (Metric){metric.drift, 0, 0, metric.middle_weight, metric.side_weight});
    }
}

static MazedStatus trace(RunSearch *search, const Leg *leg, MazedRoute *route) {
    JunctionSearch *junctions = &search->junctions;
    MazedStatus status = route_start(route, search->grid, leg->source);
    for (Passage way = junctions->best_way; way.from != NO_LABEL && status == MAZED_OK;
         way = junctions->labels[way.from].way) {
        status = profile_trace(&junctions->metric, &search->waypoints[way.first],
                               &search->waypoints[way.last], &junctions->meter, route);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return route_extend(route, leg->destination);
}

static Walker walker_on(const MazedGrid *grid, MazedCell cell) {
    return (Walker){profile_at(cell.col), cell.row,
                    (int32_t)run_first(grid->open, grid_node(grid, cell))};
}

MazedStatus run_search(const Board *board, const Leg *leg, const MazedContext *context,
                       MazedRoute *route, bool *declined) {
    const MazedGrid *grid = board->grid;
    route_clear(route);
    *declined = false;
    Frontier frontier;
    RunSearch search = {.junctions = {.metric = metric_of(board),
                                      .goal = walker_on(grid, leg->source),
                                      .best = leg_limit_in_moves(leg, grid),
                                      .frontier = &frontier,
                                      .work_left = LEAST_WORK + grid->node_count / NODES_PER_WORK,
                                      .workspace = context->workspace,
                                      .meter = {.stop = context->stop}},
                        .grid = grid};
    JunctionSearch *junctions = &search.junctions;
    MazedCell start = leg->destination;
    if (!grow_waypoints(&search) ||
        !junctions_begin(junctions, walker_on(grid, start), (Passage){NO_LABEL, 0, 1},
                         grid->node_count / NODES_PER_JUNCTION)) {
        return MAZED_NO_MEMORY;
    }
    Span span = span_around(grid->open, grid_node(grid, start));
    if (span.first != junctions->goal.place) {
        Node origin = grid_node(grid, (MazedCell){start.row, 0});
        Run run = {(int32_t)span.first - origin, (int32_t)span.end - origin};
        search.waypoints[0] = search.waypoints[1] = (Waypoint){run, start.row, start.col};
        search.waypoint_count = 2;
        if (cpu_uses_avx2()) {
            explore_with_avx2(&search, junctions->metric);
        } else {
            explore(&search, junctions->metric);
        }
        *declined = junctions_gave_up(junctions);
        if (junctions->work_left < 0 || junctions->best_way.from == NO_LABEL) {
            return junctions->status;
        }
    }
    MazedStatus status = trace(&search, leg, route);
    route_measure(route, grid, &board->rules);
    return status;
}
