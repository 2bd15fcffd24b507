/* The fleet's graph with a weight on each move, and with turns if agents must face where they go.
 *
 * A Place numbers a vertex without gaps, so that a table needs no entry for a wall. A roadmap that
 * succeeds another keeps all of its numbers, even of cells that have closed, so tables carry over.
 * Numbers therefore depend on earlier requests, and no choice may depend on them. */
#ifndef MAZED_FLEET_SHIFT_ROADMAP_H
#define MAZED_FLEET_SHIFT_ROADMAP_H

#include "fleet/graph.h"

typedef uint32_t Place;

/* A place and, in the low `heading_bits`, the Direction that the agent faces. */
typedef uint32_t Pose;

#define NO_PLACE UINT32_MAX

/* What an agent does in a step. The first four are the straight Directions. */
typedef enum {
    ACTION_LINK = STRAIGHT_DIRECTIONS,
    ACTION_CLOCKWISE,
    ACTION_ANTICLOCKWISE,
    ACTION_WAIT,
    ACTION_COUNT,
} Action;

#define ACTION_LETTERS "DRULJ><W"

enum {
    STEP_WEIGHT = 4, /* of a move on the cheapest terrain, with no traffic */
    MOST_WEIGHT = 1023,
    LANE_BITS = 4,
    LANE_LEVELS = 1 << LANE_BITS,
};

/* What a move weighs at each level of a lane. Level 0 is for a move that the lanes do not know. */
extern const uint8_t LANE_WEIGHTS[LANE_LEVELS];

/* Of one cell: a level for leaving it in each Direction. */
typedef uint16_t CellLanes;

typedef struct {
    Pose other;
    uint16_t weight; /* from 1 to MOST_WEIGHT */
    uint16_t action;
} Arc;

typedef struct {
    uint32_t *first; /* by pose, and one more */
    Arc *arcs;
} ArcLists;

typedef struct {
    FleetGraph graph;
    int32_t rows;
    int32_t cols;
    unsigned heading_bits; /* 2 if agents turn, and otherwise 0 */
    uint32_t place_count;
    uint32_t pose_count;
    Place *place_at;  /* by vertex; NO_PLACE for a wall */
    Vertex *vertices; /* by place; NO_VERTEX if it has closed */
    MazedCell *cells; /* by place */
    float *terrain;   /* by place: its cost, as a multiple of the least */
    ArcLists forward; /* in the order of Direction, then jumps, then turns. None is a wait */
    ArcLists backward;
    uint8_t *wait_weights; /* by place */
} Roadmap;

/* `earlier` may be NULL, and else has the same size. `stranded` is as for fleet_graph_build(). The
 * arcs have no weights yet. Free the roadmap, after a failure too. */
MazedStatus roadmap_build(Roadmap *roadmap, const Board *board, MazedCells stranded, bool rotates,
                          const Roadmap *earlier, const MazedStop *stop);
void roadmap_free(Roadmap *roadmap);
size_t roadmap_bytes(const Roadmap *roadmap);

/* Sets the weights from the terrain and `lanes`, which has an item for each cell or is NULL. */
void roadmap_weigh(Roadmap *roadmap, const CellLanes *lanes);

/* Equal for two roadmaps with the same cells, moves and terrain, however they are numbered. */
uint64_t roadmap_fingerprint(const Roadmap *roadmap);

/* Where an action leads, by the first link if there are several. NO_PLACE if it is impossible. */
Pose roadmap_follow(const Roadmap *roadmap, Pose from, Action action);

static inline Place roadmap_place(const Roadmap *roadmap, MazedCell cell) {
    return roadmap->place_at[fleet_graph_vertex(&roadmap->graph, cell)];
}

static inline size_t roadmap_cell_index(const Roadmap *roadmap, Place place) {
    MazedCell cell = roadmap->cells[place];
    return (size_t)cell.row * (size_t)roadmap->cols + (size_t)cell.col;
}

static inline Place pose_place(const Roadmap *roadmap, Pose pose) {
    return pose >> roadmap->heading_bits;
}

static inline Direction pose_heading(const Roadmap *roadmap, Pose pose) {
    return (Direction)(pose & ((1U << roadmap->heading_bits) - 1));
}

static inline Vertex pose_vertex(const Roadmap *roadmap, Pose pose) {
    return roadmap->vertices[pose_place(roadmap, pose)];
}

static inline const Arc *arcs_begin(const ArcLists *lists, Pose pose) {
    return lists->arcs + lists->first[pose];
}

static inline const Arc *arcs_end(const ArcLists *lists, Pose pose) {
    return lists->arcs + lists->first[pose + 1];
}

/* The arc of a step that is possible, or NULL if the step is a wait. */
static inline const Arc *roadmap_arc(const Roadmap *roadmap, Pose from, Pose to) {
    if (from == to) {
        return NULL;
    }
    const Arc *arc = arcs_begin(&roadmap->forward, from);
    while (arc->other != to) {
        arc++;
    }
    return arc;
}

static inline Action roadmap_action(const Roadmap *roadmap, Pose from, Pose to) {
    return from == to ? ACTION_WAIT : (Action)roadmap_arc(roadmap, from, to)->action;
}

#endif
