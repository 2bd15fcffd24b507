#include "fleet/distances.h"

#include <string.h>

#include "base/memory.h"
#include "base/team.h"
#include "fleet/wavefront.h"

/* A part of the job fills about this many tiles, which takes a millisecond or two. */
enum { TILES_PER_PART = 16384 };

typedef struct {
    Distances *distances;
    const FleetGraph *graph;
    const Vertex *sources;
    const Vertex *goals;
    size_t count;
    size_t agents_per_part;
} TableJob;

typedef struct {
    Wavefront front;
    uint64_t *seen; /* by tile */
    TileCells *layer;
    StopMeter meter;
} TableScratch;

/* In planes the distances are offset by the goal's colour, so that bit 0 can be the cell's. */
static inline void record_layer(const Distances *distances, size_t agent, const TileCells *layer,
                                size_t size, uint32_t distance, uint32_t offset) {
    size_t first = agent * distances->tile_count;
    uint32_t plane_count = distances->plane_count;
    uint64_t high = -(uint64_t)((distance + offset) >> 1 & 1);
    uint64_t low = -(uint64_t)((distance + offset) & 1);
    for (size_t i = 0; i < size; i++) {
        size_t tile = first + layer[i].tile;
        uint16_t nearest = distances->nearest[tile];
        distances->nearest[tile] = distance < nearest ? (uint16_t)distance : nearest;
        if (plane_count == 0) {
            for (uint64_t left = layer[i].cells; left; left &= left - 1) {
                distances->residues[tile * TILE_CELLS + (size_t)__builtin_ctzll(left)] =
                    distance & RESIDUE_MASK;
            }
            continue;
        }
        distances->planes[tile * plane_count] |= layer[i].cells & high;
        if (plane_count == 2) {
            distances->planes[tile * 2 + 1] |= layer[i].cells & low;
        }
    }
}

static inline void spread_layer(const Edges *edges, const TileCells *layer, size_t size,
                                Wavefront *front) {
    for (size_t i = 0; i < size; i++) {
        const FleetTile *tile = &edges->tiles[layer[i].tile];
        uint64_t cells = layer[i].cells;
        const uint64_t moving[] = {cells & tile->exits[0], cells & tile->exits[1],
                                   cells & tile->exits[2], cells & tile->exits[3]};
        wavefront_spread(front, edges->tiles, layer[i].tile, 0, moving);
        for (uint32_t j = tile->first_jump; cells & tile->jump_sources && j < tile->end_jump; j++) {
            const Jump *jump = &edges->jumps[j];
            if (cells & vertex_bit(jump->from)) {
                wavefront_add(front, vertex_tile(jump->to), vertex_bit(jump->to));
            }
        }
    }
}

static void clear_table(const Distances *distances, size_t agent) {
    size_t tiles = distances->tile_count;
    memset(distances->nearest + agent * tiles, 0xff, tiles * sizeof(uint16_t));
    if (distances->plane_count == 0) {
        size_t cells = tiles * TILE_CELLS;
        memset(distances->residues + agent * cells, 0xff, cells * sizeof(uint16_t));
    } else {
        size_t words = tiles * distances->plane_count;
        memset(distances->planes + agent * words, 0, words * sizeof(uint64_t));
    }
    distances->alone[agent] = -1;
}

/* A breadth-first search backward from the goal. */
static MazedStatus fill_table(const TableJob *job, size_t agent, TableScratch *scratch) {
    const Distances distances = *job->distances;
    const Edges edges = job->graph->backward;
    Vertex source = job->sources[agent];
    Vertex goal = job->goals[agent];
    Wavefront front = scratch->front;
    uint64_t *seen = scratch->seen;
    TileCells *layer = scratch->layer;
    clear_table(&distances, agent);
    memset(seen, 0, distances.tile_count * sizeof *seen);
    wavefront_add(&front, vertex_tile(goal), vertex_bit(goal));
    MazedStatus status = MAZED_OK;
    for (uint32_t distance = 0; front.count > 0 && status == MAZED_OK; distance++) {
        size_t size = 0;
        for (size_t i = 0; i < front.count; i++) {
            TileCells reached = wavefront_take(&front, i);
            reached.cells &= ~seen[reached.tile];
            seen[reached.tile] |= reached.cells;
            layer[size] = reached;
            size += reached.cells != 0;
        }
        front.count = 0;
        if (distances.alone[agent] < 0 && seen[vertex_tile(source)] & vertex_bit(source)) {
            distances.alone[agent] = (int32_t)distance;
        }
        record_layer(&distances, agent, layer, size, distance, vertex_colour(goal));
        spread_layer(&edges, layer, size, &front);
        status = stop_meter_add(&scratch->meter, size);
    }
    return status;
}

static MazedStatus fill_tables(void *data, size_t part, const MazedContext *context) {
    const TableJob *job = data;
    size_t tiles = job->graph->tile_count;
    TableScratch scratch = {.front = {.cells = memory_zeroed(tiles, sizeof(uint64_t)),
                                      .tiles = memory_alloc(tiles + 1, sizeof(uint32_t))},
                            .seen = memory_alloc(tiles, sizeof(uint64_t)),
                            .layer = memory_alloc(tiles, sizeof(TileCells)),
                            .meter = {.stop = context->stop}};
    bool ok = scratch.front.cells && scratch.front.tiles && scratch.seen && scratch.layer;
    MazedStatus status = ok ? MAZED_OK : MAZED_NO_MEMORY;
    size_t first = part * job->agents_per_part;
    for (size_t agent = first;
         status == MAZED_OK && agent < first + job->agents_per_part && agent < job->count;
         agent++) {
        status = fill_table(job, agent, &scratch);
    }
    memory_free(scratch.front.cells);
    memory_free(scratch.front.tiles);
    memory_free(scratch.seen);
    memory_free(scratch.layer);
    return status;
}

MazedStatus distances_build(Distances *distances, const FleetGraph *graph, const Vertex *sources,
                            const Vertex *goals, size_t count, const MazedContext *context) {
    size_t tiles = count * graph->tile_count;
    *distances = (Distances){.tile_count = graph->tile_count};
    if (graph->is_symmetric) {
        distances->plane_count = graph->is_bipartite ? 1 : 2;
        distances->planes = memory_alloc(tiles, distances->plane_count * sizeof(uint64_t));
    } else {
        distances->residues = memory_alloc(tiles, TILE_CELLS * sizeof(uint16_t));
    }
    distances->nearest = memory_alloc(tiles, sizeof(uint16_t));
    distances->alone = memory_alloc(count, sizeof(int32_t));
    if (!(distances->planes || distances->residues) || !distances->nearest || !distances->alone) {
        return MAZED_NO_MEMORY;
    }
    TableJob job = {.distances = distances,
                    .graph = graph,
                    .sources = sources,
                    .goals = goals,
                    .count = count,
                    .agents_per_part = TILES_PER_PART / graph->tile_count + 1};
    size_t parts = (count + job.agents_per_part - 1) / job.agents_per_part;
    MazedStatus status = team_run(context, fill_tables, &job, parts);
    for (size_t agent = 0; status == MAZED_OK && agent < count; agent++) {
        int32_t alone = distances->alone[agent];
        distances->longest = alone > distances->longest ? alone : distances->longest;
    }
    return status;
}

void distances_free(Distances *distances) {
    memory_free(distances->planes);
    memory_free(distances->residues);
    memory_free(distances->nearest);
    memory_free(distances->alone);
}
