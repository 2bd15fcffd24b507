#include "index/hierarchy/unpacking.h"

#include "index/prefetch.h"
#include "index/route_move.h"
#include "solver/workspace.h"

static const ScratchKey PENDING = {"index traversals to draw"};

/* Longer paths would save little time for much memory. */
enum { MOST_CORNERS = 64 };

enum { MOST_ARCS = 1 << 30 };

static inline uint32_t corner_count(const ArcPath *path) {
    return path->kind == PATH_RUNS ? path->second : 0;
}

static inline uint32_t half_of(const ArcPath *path, bool upper) {
    return upper ? path->second : path->first;
}

static inline MazedCell corner_cell(uint32_t corner, int col_bits) {
    return (MazedCell){(int32_t)(corner >> col_bits), (int32_t)(corner & ((1U << col_bits) - 1))};
}

Direction unpacking_first_move(const Unpacking *unpacking, uint32_t arc) {
    const ArcPath *path = &unpacking->of_arc[arc];
    bool downward = false;
    for (; corner_count(path) == 0; downward = true) {
        path = &unpacking->of_arc[half_of(path, downward)];
    }
    const uint32_t *end =
        unpacking->corners + (downward ? path->first + path->second - 1 : path->first);
    return direction_between(corner_cell(*end, unpacking->col_bits),
                             corner_cell(end[downward ? -1 : 1], unpacking->col_bits));
}

void unpacking_expect(const Unpacking *unpacking, const uint32_t *arcs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const ArcPath *path = &unpacking->of_arc[arcs[i]];
        prefetch_bytes(unpacking->corners + (path->kind == PATH_RUNS ? path->first : 0),
                       corner_count(path) * sizeof *unpacking->corners);
    }
}

static inline MazedStatus draw_corners(const Unpacking *unpacking, Traversal traversal,
                                       MazedRoute *route) {
    const ArcPath *path = &unpacking->of_arc[traversal.arc];
    uint32_t count = corner_count(path);
    MazedCellList *list = &route->corners;
    if (list->capacity - list->count < count && cell_list_reserve(list, count) != MAZED_OK) {
        return MAZED_NO_MEMORY;
    }
    int col_bits = unpacking->col_bits;
    ptrdiff_t step = traversal.downward ? -1 : 1;
    const uint32_t *corner =
        unpacking->corners + (traversal.downward ? path->first + count - 2 : path->first + 1);
    MazedCell first = corner_cell(*corner, col_bits);
    MazedStatus status =
        route->hex || route->jumps.count ? route_add_run(route, first) : route_extend(route, first);
    MazedCell *cells = list->cells + list->count;
    for (uint32_t i = 0; i < count - 2; i++) {
        corner += step;
        cells[i] = corner_cell(*corner, col_bits);
    }
    list->count += count - 2;
    return status;
}

/* A loop of free links costs nothing, so a hierarchy may lead round one. This cuts off the short
 * ones, and returns whether the route then ends at `to`. */
static bool cut_link_loop(MazedRoute *route, MazedCell to) {
    enum { LONGEST_LOOP = 64 };
    MazedJumpList *jumps = &route->jumps;
    for (size_t back = 1; back <= jumps->count && back <= LONGEST_LOOP; back++) {
        size_t landing = route->corners.count - back;
        if (jumps->jumps[jumps->count - back].landing != landing) {
            return false;
        }
        if (cell_equal(route->corners.cells[landing - 1], to)) {
            jumps->count -= back;
            route->corners.count = landing;
            return true;
        }
    }
    return false;
}

static MazedStatus draw_jump(const Unpacking *unpacking, Traversal traversal, MazedRoute *route) {
    size_t end = unpacking->of_arc[traversal.arc].first + !traversal.downward;
    MazedCell to = corner_cell(unpacking->corners[end], unpacking->col_bits);
    return cut_link_loop(route, to) ? MAZED_OK : route_move_to(route, unpacking->board, to);
}

MazedStatus unpack_arc(const Unpacking *unpacking, Traversal traversal, MazedWorkspace *workspace,
                       MazedRoute *route) {
    Traversal *pending = NULL;
    size_t capacity = 0;
    for (size_t count = 0;;) {
        const ArcPath *path = &unpacking->of_arc[traversal.arc];
        if (path->kind != PATH_HALVES) {
            MazedStatus status = path->kind == PATH_RUNS ? draw_corners(unpacking, traversal, route)
                                                         : draw_jump(unpacking, traversal, route);
            if (status != MAZED_OK || count == 0) {
                return status;
            }
            traversal = pending[--count];
            continue;
        }
        if (count == capacity) {
            pending = scratch_grow(workspace, &PENDING, count + 32, sizeof *pending, &capacity);
            if (!pending) {
                return MAZED_NO_MEMORY;
            }
        }
        pending[count++] = (Traversal){half_of(path, !traversal.downward), false};
        traversal = (Traversal){half_of(path, traversal.downward), true};
    }
}

typedef struct {
    Unpacking *unpacking;
    const Hierarchy *hierarchy;
    BuildBudget *budget;
    size_t corner_count;
    size_t corner_quota; /* past it, only edges get corners */
    MazedRoute draft;
} Unpacker;

/* Whether the segment between the two is free and, so far as rounding tells, no cheaper than
 * `cost`. It often has fewer corners than the route that the shortcut stands for. */
static bool segment_will_do(const Graph *graph, MazedCell from, MazedCell to, double cost) {
    return graph->has_subgoals && cost <= with_margin(graph_segment_cost(graph, from, to)) &&
           visibility_is_clear(&graph->visibility, from, to);
}

/* The move is found the way that it is travelled, which for an inward arc is downward. */
static MazedStatus draft_move(const Board *board, Side side, MazedCell low, MazedCell high,
                              MazedRoute *draft) {
    draft->corners.cells[0] = side == OUTWARD ? low : high;
    MazedStatus status = route_move_to(draft, board, side == OUTWARD ? high : low);
    if (side == INWARD) {
        cell_list_reverse(&draft->corners);
    }
    return status;
}

/* Draws an arc in the draft, which starts at its lower end, or leaves it to be drawn by halves. */
static MazedStatus draft_arc(Unpacker *unpacker, Side side, uint32_t at) {
    const Graph *graph = &unpacker->hierarchy->graph;
    const Unpacking *unpacking = unpacker->unpacking;
    Arc arc = unpacker->hierarchy->arcs[at];
    MazedRoute *draft = &unpacker->draft;
    MazedCell from = route_end(draft);
    MazedCell to = unpacker->hierarchy->cells[arc.head];
    if (arc.middle == NO_VERTEX && !graph->has_subgoals) {
        return draft_move(graph->board, side, from, to, draft);
    }
    if (arc.middle == NO_VERTEX || segment_will_do(graph, from, to, arc.cost)) {
        return route_add_segment(graph->board->rules.diagonal, from, to, draft);
    }
    ArcPath halves = unpacking->of_arc[at];
    uint32_t lower = corner_count(&unpacking->of_arc[halves.first]);
    uint32_t upper = corner_count(&unpacking->of_arc[halves.second]);
    if (lower == 0 || upper == 0 || lower + upper > MOST_CORNERS ||
        unpacker->corner_count > unpacker->corner_quota) {
        return MAZED_OK;
    }
    MazedStatus status = draw_corners(unpacking, (Traversal){halves.first, true}, draft);
    if (status != MAZED_OK) {
        return status;
    }
    return draw_corners(unpacking, (Traversal){halves.second, false}, draft);
}

static void store_arc(Unpacker *unpacker, Side side, Vertex low, uint32_t at) {
    const Hierarchy *hierarchy = unpacker->hierarchy;
    Unpacking *unpacking = unpacker->unpacking;
    BuildBudget *budget = unpacker->budget;
    ArcPath *path = &unpacking->of_arc[at];
    Arc arc = hierarchy->arcs[at];
    if (arc.middle != NO_VERTEX) {
        *path = (ArcPath){hierarchy_find_arc(hierarchy, side_opposite(side), arc.middle, low),
                          hierarchy_find_arc(hierarchy, side, arc.middle, arc.head), PATH_HALVES};
    }
    const MazedCellList *draft = &unpacker->draft.corners;
    if (!budget_note(
            budget, route_start(&unpacker->draft, unpacking->board->grid, hierarchy->cells[low])) ||
        !budget_note(budget, draft_arc(unpacker, side, at)) || draft->count < 2) {
        return;
    }
    size_t first = unpacker->corner_count;
    size_t end = first + draft->count;
    budget_require(budget, end <= UINT32_MAX);
    unpacking->corners = budget_grow(budget, unpacking->corners, end, sizeof *unpacking->corners);
    if (budget_spend(budget, draft->count)) {
        for (size_t i = 0; i < draft->count; i++) {
            unpacking->corners[first + i] = (uint32_t)draft->cells[i].row << unpacking->col_bits |
                                            (uint32_t)draft->cells[i].col;
        }
        *path = (ArcPath){(uint32_t)first, (uint32_t)draft->count,
                          unpacker->draft.jumps.count ? PATH_JUMP : PATH_RUNS};
        unpacker->corner_count = end;
    }
}

bool unpacking_build(Unpacking *unpacking, const Hierarchy *hierarchy, BuildBudget *budget) {
    const Graph *graph = &hierarchy->graph;
    budget_require(budget, hierarchy->arc_count < MOST_ARCS);
    *unpacking = (Unpacking){
        .board = graph->board,
        .of_arc = budget_take(budget, hierarchy->arc_count, sizeof(ArcPath)),
        .col_bits = 32 - __builtin_clz((uint32_t)graph->board->grid->cols),
    };
    Unpacker unpacker = {.unpacking = unpacking, .hierarchy = hierarchy, .budget = budget};
    unpacker.corner_quota = budget->bytes / 4 / sizeof *unpacking->corners;
    /* The halves of a shortcut belong to a lower vertex, so they are stored before it. */
    for (Vertex low = 0; low < graph->vertex_count && budget_ok(budget); low++) {
        for (Side side = OUTWARD; side <= last_side(graph); side++) {
            Range arcs = hierarchy->ranges[side][low];
            for (uint32_t at = arcs.first; at < arcs.end && budget_spend(budget, 64); at++) {
                store_arc(&unpacker, side, low, at);
            }
        }
    }
    route_free(&unpacker.draft);
    unpacking->corners =
        budget_trim(budget, unpacking->corners, unpacker.corner_count, sizeof *unpacking->corners);
    return budget_ok(budget);
}

void unpacking_free(Unpacking *unpacking) {
    memory_free(unpacking->of_arc);
    memory_free(unpacking->corners);
}
