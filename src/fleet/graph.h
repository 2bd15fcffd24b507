/* A board's moves in the form that a fleet's searches use. Cells are grouped in tiles of 8 by 8,
 * so that a set of them is one word, with bit 8 * row + col for each. A vertex is 64 * tile + bit.
 * Tiles of nothing but walls are left out, and tile 0 stands for them all.
 *
 * A move to the cell alongside is a bit of a mask. Any other, by a link or over a wrapped edge, is
 * a Jump. The graph is read-only once built. */
#ifndef MAZED_FLEET_GRAPH_H
#define MAZED_FLEET_GRAPH_H

#include "base/cpu.h"
#include "grid/route.h"
#include "solver/board.h"

typedef uint32_t Vertex;

enum { NO_VERTEX = 0, TILE_SIDE = 8, TILE_CELLS = 64, NO_SIDE = STRAIGHT_DIRECTIONS };

#define NO_WAY UINT32_MAX

typedef struct {
    Vertex from;
    Vertex to;
    Way way;
} Jump;

typedef struct {
    uint64_t exits[STRAIGHT_DIRECTIONS]; /* the cells that can be left that way */
    uint32_t beside[STRAIGHT_DIRECTIONS];
    uint64_t jump_sources;
    uint32_t first_jump;
    uint32_t end_jump;
} FleetTile;

/* No two edges have the same ends, and none is a loop. */
typedef struct {
    FleetTile *tiles;
    Jump *jumps;
} Edges;

typedef struct {
    Edges forward;
    Edges backward; /* the same arrays if the graph is symmetric */
    uint32_t tile_count;
    size_t jump_count;
    size_t most_neighbours; /* of a vertex, either way */
    bool is_symmetric;
    bool is_bipartite;  /* every move changes vertex_colour() */
    uint64_t *vertices; /* of each tile, the cells on which an agent may stand */
    MazedCell *corners; /* of each tile, its top left */
    uint32_t *tile_at;  /* row by row */
    int32_t tile_rows;
    int32_t tile_cols;
} FleetGraph;

/* `stranded` are closed cells on which agents stand. They become vertices that can be left but not
 * entered. Free the graph, after a failure too. */
MazedStatus fleet_graph_build(FleetGraph *graph, const Board *board, MazedCells stranded,
                              const MazedStop *stop);
void fleet_graph_free(FleetGraph *graph);

/* NO_WAY if no edge leads there. */
Way edges_way(const Edges *edges, Vertex from, Vertex to);

static inline uint32_t vertex_tile(Vertex vertex) {
    return vertex / TILE_CELLS;
}

static inline uint64_t vertex_bit(Vertex vertex) {
    return UINT64_C(1) << vertex % TILE_CELLS;
}

/* 0 or 1, as on a chessboard. */
static inline uint32_t vertex_colour(Vertex vertex) {
    return (vertex ^ vertex / TILE_SIDE) & 1;
}

static inline uint32_t *fleet_graph_tile_at(const FleetGraph *graph, MazedCell cell) {
    return &graph->tile_at[cell.row / TILE_SIDE * graph->tile_cols + cell.col / TILE_SIDE];
}

static inline Vertex fleet_graph_vertex(const FleetGraph *graph, MazedCell cell) {
    uint32_t tile = *fleet_graph_tile_at(graph, cell);
    return tile * TILE_CELLS + (uint32_t)(cell.row % TILE_SIDE * TILE_SIDE + cell.col % TILE_SIDE);
}

static inline MazedCell fleet_graph_cell(const FleetGraph *graph, Vertex vertex) {
    MazedCell corner = graph->corners[vertex_tile(vertex)];
    return (MazedCell){corner.row + (int32_t)(vertex % TILE_CELLS / TILE_SIDE),
                       corner.col + (int32_t)(vertex % TILE_SIDE)};
}

/* The vertex alongside, whether or not a move leads there. */
static inline Vertex edges_step(const Edges *edges, Vertex vertex, Direction side) {
    uint32_t row = vertex % TILE_CELLS / TILE_SIDE + (uint32_t)DIRECTION_ROW[side];
    uint32_t col = vertex % TILE_SIDE + (uint32_t)DIRECTION_COL[side];
    uint32_t beside = edges->tiles[vertex_tile(vertex)].beside[side];
    uint32_t tile = (row | col) < TILE_SIDE ? vertex_tile(vertex) : beside;
    return tile * TILE_CELLS + row % TILE_SIDE * TILE_SIDE + col % TILE_SIDE;
}

/* The side of `vertex` on which `other` lies, or NO_SIDE. */
static inline unsigned edges_side(const Edges *edges, Vertex vertex, Vertex other) {
    uint32_t down = (other / TILE_SIDE - vertex / TILE_SIDE) % TILE_SIDE;
    uint32_t right = (other - vertex) % TILE_SIDE;
    Direction side = (Direction)((down == 0) + 2 * (down + right != 1));
    return edges_step(edges, vertex, side) == other ? side : NO_SIDE;
}

static inline bool edges_have_step(const Edges *edges, Vertex from, Vertex to) {
    unsigned side = edges_side(edges, from, to);
    return side != NO_SIDE && edges->tiles[vertex_tile(from)].exits[side] & vertex_bit(from);
}

/* Lists where the edges lead from a vertex, and counts them. `out` has room for one more than
 * most_neighbours. */
static inline size_t edges_from(const Edges *edges, Vertex vertex, Vertex *out) {
    const FleetTile *tile = &edges->tiles[vertex_tile(vertex)];
    size_t count = 0;
    UNROLL(4)
    for (Direction side = DOWN; side <= LEFT; side++) {
        out[count] = edges_step(edges, vertex, side);
        count += tile->exits[side] >> vertex % TILE_CELLS & 1;
    }
    if (tile->jump_sources & vertex_bit(vertex)) {
        for (uint32_t i = tile->first_jump; i < tile->end_jump; i++) {
            out[count] = edges->jumps[i].to;
            count += edges->jumps[i].from == vertex;
        }
    }
    return count;
}

/* The same with the vertex itself, last: all that an agent there may do in a step. */
static inline size_t edges_options(const Edges *edges, Vertex vertex, Vertex *out) {
    size_t count = edges_from(edges, vertex, out);
    out[count] = vertex;
    return count + 1;
}

#endif
