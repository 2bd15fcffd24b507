#include "index/shapes.h"

#include "index/prefetch.h"
#include "solver/workspace.h"

static const ScratchKey PENDING = {"index strokes to draw"};

/* Longer shapes would save little time for much memory. */
enum { MOST_CORNERS = 64 };

static inline uint32_t corner_count(const Shape *shape) {
    return shape->corners.end - shape->corners.first;
}

static inline MazedCell unpack(uint32_t corner, int col_bits) {
    return (MazedCell){(int32_t)(corner >> col_bits), (int32_t)(corner & ((1U << col_bits) - 1))};
}

MazedStatus draw_piece(MazedDiagonal rule, MazedCell from, MazedCell to, MazedRoute *route) {
    MazedStatus status = route_extend(route, piece_bend(rule, from, to));
    return status == MAZED_OK ? route_extend(route, to) : status;
}

Direction shapes_first_move(const Shapes *shapes, uint32_t arc) {
    const Shape *shape = &shapes->of_arc[arc];
    bool downward = false;
    for (; corner_count(shape) == 0; downward = true) {
        shape = &shapes->of_arc[shape->halves[downward]];
    }
    const uint32_t *end =
        shapes->corners + (downward ? shape->corners.end - 1 : shape->corners.first);
    return direction_between(unpack(*end, shapes->col_bits),
                             unpack(end[downward ? -1 : 1], shapes->col_bits));
}

void shapes_expect(const Shapes *shapes, const uint32_t *arcs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Shape *shape = &shapes->of_arc[arcs[i]];
        prefetch_bytes(shapes->corners + shape->corners.first,
                       corner_count(shape) * sizeof *shapes->corners);
    }
}

static inline MazedStatus draw_corners(const Shapes *shapes, Stroke stroke, MazedRoute *route) {
    const Shape *shape = &shapes->of_arc[stroke.arc];
    uint32_t count = corner_count(shape);
    MazedCellList *list = &route->corners;
    if (list->capacity - list->count < count && cell_list_reserve(list, count) != MAZED_OK) {
        return MAZED_NO_MEMORY;
    }
    int col_bits = shapes->col_bits;
    ptrdiff_t step = stroke.downward ? -1 : 1;
    const uint32_t *corner =
        shapes->corners + (stroke.downward ? shape->corners.end - 2 : shape->corners.first + 1);
    MazedStatus status = route_extend(route, unpack(*corner, col_bits));
    MazedCell *cells = list->cells + list->count;
    for (uint32_t i = 0; i < count - 2; i++) {
        corner += step;
        cells[i] = unpack(*corner, col_bits);
    }
    list->count += count - 2;
    return status;
}

MazedStatus shapes_draw(const Shapes *shapes, Stroke stroke, MazedWorkspace *workspace,
                        MazedRoute *route) {
    Stroke *pending = NULL;
    size_t capacity = 0;
    for (size_t count = 0;;) {
        const Shape *shape = &shapes->of_arc[stroke.arc];
        if (corner_count(shape) > 0) {
            MazedStatus status = draw_corners(shapes, stroke, route);
            if (status != MAZED_OK || count == 0) {
                return status;
            }
            stroke = pending[--count];
            continue;
        }
        if (count == capacity) {
            pending = scratch_grow(workspace, &PENDING, count + 32, sizeof *pending, &capacity);
            if (!pending) {
                return MAZED_NO_MEMORY;
            }
        }
        pending[count++] = (Stroke){shape->halves[!stroke.downward], false};
        stroke = (Stroke){shape->halves[stroke.downward], true};
    }
}

typedef struct {
    Shapes *shapes;
    const Hierarchy *hierarchy;
    Allowance *allowance;
    size_t corner_count;
    size_t corner_quota; /* past it, only edges get corners */
    MazedRoute draft;
} Shaper;

/* Whether the piece between the two is free and, so far as rounding tells, no cheaper than `cost`.
 * It often has fewer corners than the route that the shortcut stands for. */
static bool piece_will_do(const Graph *graph, MazedCell from, MazedCell to, double cost) {
    return graph->has_subgoals && cost <= with_margin(graph_edge_cost(graph, from, to)) &&
           sight_is_clear(&graph->sight, from, to);
}

/* Draws an arc in the draft, or leaves that with one corner. */
static MazedStatus draft_arc(Shaper *shaper, Vertex low, uint32_t at) {
    const Hierarchy *hierarchy = shaper->hierarchy;
    const Shapes *shapes = shaper->shapes;
    Arc arc = hierarchy->arcs[at];
    MazedCell from = hierarchy->cells[low];
    MazedCell to = hierarchy->cells[arc.head];
    MazedRoute *draft = &shaper->draft;
    route_clear(draft);
    MazedStatus status = route_extend(draft, from);
    if (status != MAZED_OK) {
        return status;
    }
    if (arc.middle == NO_VERTEX || piece_will_do(&hierarchy->graph, from, to, arc.cost)) {
        return draw_piece(hierarchy->graph.board->rules.diagonal, from, to, draft);
    }
    const uint32_t *halves = shapes->of_arc[at].halves;
    uint32_t lower = corner_count(&shapes->of_arc[halves[0]]);
    uint32_t upper = corner_count(&shapes->of_arc[halves[1]]);
    if (lower == 0 || upper == 0 || lower + upper > MOST_CORNERS ||
        shaper->corner_count > shaper->corner_quota) {
        return MAZED_OK;
    }
    status = draw_corners(shapes, (Stroke){halves[0], true}, draft);
    return status == MAZED_OK ? draw_corners(shapes, (Stroke){halves[1], false}, draft) : status;
}

static void shape_arc(Shaper *shaper, Side side, Vertex low, uint32_t at) {
    Shapes *shapes = shaper->shapes;
    Allowance *allowance = shaper->allowance;
    Shape *shape = &shapes->of_arc[at];
    Arc arc = shaper->hierarchy->arcs[at];
    if (arc.middle != NO_VERTEX) {
        shape->halves[0] =
            hierarchy_find_arc(shaper->hierarchy, side_opposite(side), arc.middle, low);
        shape->halves[1] = hierarchy_find_arc(shaper->hierarchy, side, arc.middle, arc.head);
    }
    const MazedCellList *draft = &shaper->draft.corners;
    if (!allowance_note(allowance, draft_arc(shaper, low, at)) || draft->count < 2) {
        return;
    }
    size_t first = shaper->corner_count;
    size_t end = first + draft->count;
    allowance_require(allowance, end <= UINT32_MAX);
    shapes->corners = allowance_grow(allowance, shapes->corners, end, sizeof *shapes->corners);
    if (allowance_spend(allowance, draft->count)) {
        for (size_t i = 0; i < draft->count; i++) {
            shapes->corners[first + i] =
                (uint32_t)draft->cells[i].row << shapes->col_bits | (uint32_t)draft->cells[i].col;
        }
        shape->corners = (Span){(uint32_t)first, (uint32_t)end};
        shaper->corner_count = end;
    }
}

bool shapes_build(Shapes *shapes, const Hierarchy *hierarchy, Allowance *allowance) {
    const Graph *graph = &hierarchy->graph;
    *shapes = (Shapes){
        .of_arc = allowance_take(allowance, hierarchy->arc_count, sizeof(Shape)),
        .col_bits = 32 - __builtin_clz((uint32_t)graph->board->grid->cols),
    };
    Shaper shaper = {.shapes = shapes, .hierarchy = hierarchy, .allowance = allowance};
    shaper.corner_quota = allowance->bytes / 4 / sizeof *shapes->corners;
    /* The halves of a shortcut belong to a lower vertex, so they are shaped before it. */
    for (Vertex low = 0; low < graph->vertex_count && allowance_ok(allowance); low++) {
        for (Side side = OUTWARD; side <= last_side(graph); side++) {
            Span arcs = hierarchy->spans[side][low];
            for (uint32_t at = arcs.first; at < arcs.end && allowance_spend(allowance, 64); at++) {
                shape_arc(&shaper, side, low, at);
            }
        }
    }
    cell_list_free(&shaper.draft.corners);
    shapes->corners =
        allowance_trim(allowance, shapes->corners, shaper.corner_count, sizeof *shapes->corners);
    return allowance_ok(allowance);
}

void shapes_free(Shapes *shapes) {
    memory_free(shapes->of_arc);
    memory_free(shapes->corners);
}
