#include "index/hierarchy/unpacking.h"

#include "index/prefetch.h"
#include "solver/workspace.h"

static const ScratchKey PENDING = {"index traversals to draw"};

/* Longer paths would save little time for much memory. */
enum { MOST_CORNERS = 64 };

static inline uint32_t corner_count(const ArcPath *path) {
    return path->corners.end - path->corners.first;
}

static inline MazedCell corner_cell(uint32_t corner, int col_bits) {
    return (MazedCell){(int32_t)(corner >> col_bits), (int32_t)(corner & ((1U << col_bits) - 1))};
}

Direction unpacking_first_move(const Unpacking *unpacking, uint32_t arc) {
    const ArcPath *path = &unpacking->of_arc[arc];
    bool downward = false;
    for (; corner_count(path) == 0; downward = true) {
        path = &unpacking->of_arc[path->halves[downward]];
    }
    const uint32_t *end =
        unpacking->corners + (downward ? path->corners.end - 1 : path->corners.first);
    return direction_between(corner_cell(*end, unpacking->col_bits),
                             corner_cell(end[downward ? -1 : 1], unpacking->col_bits));
}

void unpacking_expect(const Unpacking *unpacking, const uint32_t *arcs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const ArcPath *path = &unpacking->of_arc[arcs[i]];
        prefetch_bytes(unpacking->corners + path->corners.first,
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
        unpacking->corners + (traversal.downward ? path->corners.end - 2 : path->corners.first + 1);
    MazedStatus status = route_extend(route, corner_cell(*corner, col_bits));
    MazedCell *cells = list->cells + list->count;
    for (uint32_t i = 0; i < count - 2; i++) {
        corner += step;
        cells[i] = corner_cell(*corner, col_bits);
    }
    list->count += count - 2;
    return status;
}

MazedStatus unpack_arc(const Unpacking *unpacking, Traversal traversal, MazedWorkspace *workspace,
                       MazedRoute *route) {
    Traversal *pending = NULL;
    size_t capacity = 0;
    for (size_t count = 0;;) {
        const ArcPath *path = &unpacking->of_arc[traversal.arc];
        if (corner_count(path) > 0) {
            MazedStatus status = draw_corners(unpacking, traversal, route);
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
        pending[count++] = (Traversal){path->halves[!traversal.downward], false};
        traversal = (Traversal){path->halves[traversal.downward], true};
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
    return graph->has_subgoals && cost <= with_margin(graph_edge_cost(graph, from, to)) &&
           visibility_is_clear(&graph->visibility, from, to);
}

/* Draws an arc in the draft, or leaves that with one corner. */
static MazedStatus draft_arc(Unpacker *unpacker, Vertex low, uint32_t at) {
    const Hierarchy *hierarchy = unpacker->hierarchy;
    const Unpacking *unpacking = unpacker->unpacking;
    Arc arc = hierarchy->arcs[at];
    MazedCell from = hierarchy->cells[low];
    MazedCell to = hierarchy->cells[arc.head];
    MazedRoute *draft = &unpacker->draft;
    route_clear(draft);
    MazedStatus status = route_extend(draft, from);
    if (status != MAZED_OK) {
        return status;
    }
    if (arc.middle == NO_VERTEX || segment_will_do(&hierarchy->graph, from, to, arc.cost)) {
        return route_add_segment(hierarchy->graph.board->rules.diagonal, from, to, draft);
    }
    const uint32_t *halves = unpacking->of_arc[at].halves;
    uint32_t lower = corner_count(&unpacking->of_arc[halves[0]]);
    uint32_t upper = corner_count(&unpacking->of_arc[halves[1]]);
    if (lower == 0 || upper == 0 || lower + upper > MOST_CORNERS ||
        unpacker->corner_count > unpacker->corner_quota) {
        return MAZED_OK;
    }
    status = draw_corners(unpacking, (Traversal){halves[0], true}, draft);
    return status == MAZED_OK ? draw_corners(unpacking, (Traversal){halves[1], false}, draft)
                              : status;
}

static void store_arc(Unpacker *unpacker, Side side, Vertex low, uint32_t at) {
    Unpacking *unpacking = unpacker->unpacking;
    BuildBudget *budget = unpacker->budget;
    ArcPath *path = &unpacking->of_arc[at];
    Arc arc = unpacker->hierarchy->arcs[at];
    if (arc.middle != NO_VERTEX) {
        path->halves[0] =
            hierarchy_find_arc(unpacker->hierarchy, side_opposite(side), arc.middle, low);
        path->halves[1] = hierarchy_find_arc(unpacker->hierarchy, side, arc.middle, arc.head);
    }
    const MazedCellList *draft = &unpacker->draft.corners;
    if (!budget_note(budget, draft_arc(unpacker, low, at)) || draft->count < 2) {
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
        path->corners = (Range){(uint32_t)first, (uint32_t)end};
        unpacker->corner_count = end;
    }
}

bool unpacking_build(Unpacking *unpacking, const Hierarchy *hierarchy, BuildBudget *budget) {
    const Graph *graph = &hierarchy->graph;
    *unpacking = (Unpacking){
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
    cell_list_free(&unpacker.draft.corners);
    unpacking->corners =
        budget_trim(budget, unpacking->corners, unpacker.corner_count, sizeof *unpacking->corners);
    return budget_ok(budget);
}

void unpacking_free(Unpacking *unpacking) {
    memory_free(unpacking->of_arc);
    memory_free(unpacking->corners);
}
