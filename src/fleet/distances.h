/* Each agent's distance to its goal, from every vertex. A search only ever asks how the distance
 * changes along a move, so a table holds just enough of its low bits to tell:
 *
 *     graph                  change           bits a cell
 *     symmetric, bipartite   -1 or 1          1, as the lowest is the cell's colour
 *     symmetric              -1, 0 or 1       2
 *     directed               -1 or any more   16
 *
 * So 10,000 tables of a plain 512 by 512 map take 330 MB. Read-only once built. */
#ifndef MAZED_FLEET_DISTANCES_H
#define MAZED_FLEET_DISTANCES_H

#include "fleet/graph.h"

enum {
    RESIDUE_MASK = 0x7fff,
    CUT_OFF = 0xffff, /* the residue, and the rise, where the goal cannot be reached */
};

typedef struct {
    uint32_t tile_count;
    uint32_t plane_count; /* 1 or 2; 0 if there are residues instead */
    uint64_t *planes;     /* by agent, tile and plane: bit 1 of the residues, then bit 0 */
    uint16_t *residues;   /* by agent and vertex */
    uint16_t *nearest;    /* by agent and tile: no cell of the tile is nearer to the goal */
    int32_t *alone;       /* by agent: from its source, or -1 */
    int32_t longest;      /* of those */
} Distances;

/* All the memory is taken before any work is done. Free them, after a failure too. */
MazedStatus distances_build(Distances *distances, const FleetGraph *graph, const Vertex *sources,
                            const Vertex *goals, size_t count, const MazedContext *context);
void distances_free(Distances *distances);

static inline uint32_t distances_low_bits(const Distances *distances, size_t agent, Vertex vertex) {
    size_t tile = agent * distances->tile_count + vertex_tile(vertex);
    const uint64_t *planes = distances->planes + tile * distances->plane_count;
    uint32_t bit = vertex % TILE_CELLS;
    uint64_t lowest = distances->plane_count == 1 ? vertex_colour(vertex) : planes[1] >> bit & 1;
    return (uint32_t)((planes[0] >> bit & 1) << 1 | lowest);
}

/* How much farther from its goal a move takes an agent: -1 at the least. A rise of more than
 * RESIDUE_MASK is understated, which keeps every bound a bound. */
static inline int32_t distances_rise(const Distances *distances, size_t agent, Vertex from,
                                     Vertex to) {
    if (distances->plane_count > 0) {
        uint32_t change =
            distances_low_bits(distances, agent, to) - distances_low_bits(distances, agent, from);
        return (int32_t)((change + 1) & 3) - 1;
    }
    const uint16_t *residues = distances->residues + agent * distances->tile_count * TILE_CELLS;
    return residues[to] == CUT_OFF ? CUT_OFF
                                   : ((residues[to] - residues[from] + 1) & RESIDUE_MASK) - 1;
}

#endif
