#include "fleet/graph.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/stop.h"
#include "solver/expansion/expansion.h"

static uint64_t open_cells_of_tile(const MazedGrid *grid, MazedCell corner) {
    int32_t cols = grid->cols - corner.col < TILE_SIDE ? grid->cols - corner.col : TILE_SIDE;
    uint64_t cells = 0;
    for (int32_t row = 0; row < TILE_SIDE && corner.row + row < grid->rows; row++) {
        uint64_t bits = grid_bits(grid, grid_node(grid, (MazedCell){corner.row + row, corner.col}));
        cells |= (bits & ((1U << cols) - 1)) << row * TILE_SIDE;
    }
    return cells;
}

static bool number_tiles(FleetGraph *graph, const MazedGrid *grid, MazedCells stranded) {
    graph->tile_rows = (grid->rows + TILE_SIDE - 1) / TILE_SIDE;
    graph->tile_cols = (grid->cols + TILE_SIDE - 1) / TILE_SIDE;
    int32_t places = graph->tile_rows * graph->tile_cols;
    graph->tile_at = memory_zeroed((size_t)places, sizeof(uint32_t));
    graph->vertices = memory_zeroed((size_t)places + 1, sizeof(uint64_t));
    graph->corners = memory_zeroed((size_t)places + 1, sizeof(MazedCell));
    if (!graph->tile_at || !graph->vertices || !graph->corners) {
        return false;
    }
    for (size_t i = 0; i < stranded.count; i++) {
        *fleet_graph_tile_at(graph, stranded.cells[i]) = 1; /* needed, even if it is all walls */
    }
    for (int32_t place = 0; place < places; place++) {
        MazedCell corner = {place / graph->tile_cols * TILE_SIDE,
                            place % graph->tile_cols * TILE_SIDE};
        uint64_t open = open_cells_of_tile(grid, corner);
        if (open || graph->tile_at[place]) {
            graph->vertices[graph->tile_count] = open;
            graph->corners[graph->tile_count] = corner;
            graph->tile_at[place] = graph->tile_count++;
        }
    }
    if (graph->tile_count > UINT32_MAX / TILE_CELLS) {
        return false;
    }
    for (size_t i = 0; i < stranded.count; i++) {
        Vertex vertex = fleet_graph_vertex(graph, stranded.cells[i]);
        graph->vertices[vertex_tile(vertex)] |= vertex_bit(vertex);
    }
    return true;
}

static uint32_t tile_beside(const FleetGraph *graph, uint32_t tile, Direction side) {
    int32_t row = graph->corners[tile].row / TILE_SIDE + DIRECTION_ROW[side];
    int32_t col = graph->corners[tile].col / TILE_SIDE + DIRECTION_COL[side];
    bool is_inside = row >= 0 && row < graph->tile_rows && col >= 0 && col < graph->tile_cols;
    return is_inside ? graph->tile_at[row * graph->tile_cols + col] : 0;
}

typedef struct {
    FleetGraph *graph;
    const Board *board;
    bool backward;
    Edges *edges;
    Buffer jumps;
} EdgeBuilder;

static uint32_t jumps_so_far(const EdgeBuilder *builder) {
    return (uint32_t)(builder->jumps.size / sizeof(Jump));
}

static int compare_jumps(const void *a, const void *b) {
    const Jump *one = a;
    const Jump *other = b;
    return one->to != other->to ? (one->to < other->to ? -1 : 1)
                                : (one->way > other->way) - (one->way < other->way);
}

/* Of a vertex's moves to one place, a step is kept before a link, and then the first link. */
static void keep_distinct_jumps(EdgeBuilder *builder, Vertex from, uint32_t first) {
    FleetGraph *graph = builder->graph;
    FleetTile *tile = &builder->edges->tiles[vertex_tile(from)];
    Jump *jumps = (Jump *)builder->jumps.data + first;
    size_t count = jumps_so_far(builder) - first;
    size_t kept = 0;
    qsort(jumps, count, sizeof *jumps, compare_jumps);
    for (size_t i = 0; i < count; i++) {
        Vertex to = jumps[i].to;
        if (to != from && !edges_have_step(builder->edges, from, to) &&
            (kept == 0 || jumps[kept - 1].to != to)) {
            jumps[kept++] = jumps[i];
            tile->jump_sources |= vertex_bit(from);
            graph->is_bipartite &= vertex_colour(from) != vertex_colour(to);
        }
    }
    builder->jumps.size = (first + kept) * sizeof *jumps;
    if (STRAIGHT_DIRECTIONS + kept > graph->most_neighbours) {
        graph->most_neighbours = STRAIGHT_DIRECTIONS + kept;
    }
}

static void add_moves(EdgeBuilder *builder, Vertex vertex) {
    const MazedGrid *grid = builder->board->grid;
    FleetTile *tile = &builder->edges->tiles[vertex_tile(vertex)];
    Node node = grid_node(grid, fleet_graph_cell(builder->graph, vertex));
    uint32_t first_jump = jumps_so_far(builder);
    Expansion moves;
    for (const Move *move = expand(&moves, builder->board, node, builder->backward); move;
         move = next_move(&moves)) {
        Direction way = (Direction)(move->way % STRAIGHT_DIRECTIONS);
        Direction side = builder->backward ? direction_opposite(way) : way;
        if (move->way < WAY_LINK && move->node == node + direction_offset(grid, side)) {
            tile->exits[side] |= vertex_bit(vertex);
        } else {
            Vertex other = fleet_graph_vertex(builder->graph, grid_cell(grid, move->node));
            buffer_append(&builder->jumps, &(Jump){vertex, other, move->way}, sizeof(Jump));
        }
    }
    if (jumps_so_far(builder) > first_jump) {
        keep_distinct_jumps(builder, vertex, first_jump);
    }
}

static MazedStatus build_edges(FleetGraph *graph, const Board *board, bool backward,
                               const MazedStop *stop) {
    EdgeBuilder builder = {.graph = graph,
                           .board = board,
                           .backward = backward,
                           .edges = backward ? &graph->backward : &graph->forward};
    builder.edges->tiles = memory_zeroed(graph->tile_count, sizeof(FleetTile));
    MazedStatus status = builder.edges->tiles ? MAZED_OK : MAZED_NO_MEMORY;
    StopMeter meter = {.stop = stop};
    for (uint32_t number = 1; status == MAZED_OK && number < graph->tile_count; number++) {
        FleetTile *tile = &builder.edges->tiles[number];
        for (Direction side = DOWN; side <= LEFT; side++) {
            tile->beside[side] = tile_beside(graph, number, side);
        }
        tile->first_jump = jumps_so_far(&builder);
        uint64_t cells = backward ? open_cells_of_tile(board->grid, graph->corners[number])
                                  : graph->vertices[number];
        for (; cells; cells &= cells - 1) {
            add_moves(&builder, number * TILE_CELLS + (uint32_t)__builtin_ctzll(cells));
        }
        tile->end_jump = jumps_so_far(&builder);
        status = builder.jumps.failed ? MAZED_NO_MEMORY : stop_meter_add(&meter, TILE_CELLS);
    }
    builder.edges->jumps = (Jump *)builder.jumps.data;
    graph->jump_count = jumps_so_far(&builder);
    return status;
}

MazedStatus fleet_graph_build(FleetGraph *graph, const Board *board, MazedCells stranded,
                              const MazedStop *stop) {
    *graph = (FleetGraph){.tile_count = 1,
                          .most_neighbours = STRAIGHT_DIRECTIONS,
                          .is_symmetric = board_is(board, BOARD_REVERSIBLE) && stranded.count == 0,
                          .is_bipartite = true};
    if (!number_tiles(graph, board->grid, stranded)) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = build_edges(graph, board, false, stop);
    if (graph->is_symmetric) {
        graph->backward = graph->forward;
    } else if (status == MAZED_OK) {
        status = build_edges(graph, board, true, stop);
    }
    return status;
}

void fleet_graph_free(FleetGraph *graph) {
    if (!graph->is_symmetric) {
        memory_free(graph->backward.tiles);
        memory_free(graph->backward.jumps);
    }
    memory_free(graph->forward.tiles);
    memory_free(graph->forward.jumps);
    memory_free(graph->vertices);
    memory_free(graph->corners);
    memory_free(graph->tile_at);
}

Way edges_way(const Edges *edges, Vertex from, Vertex to) {
    if (edges_have_step(edges, from, to)) {
        return edges_side(edges, from, to);
    }
    const FleetTile *tile = &edges->tiles[vertex_tile(from)];
    for (uint32_t i = tile->first_jump; i < tile->end_jump; i++) {
        if (edges->jumps[i].from == from && edges->jumps[i].to == to) {
            return edges->jumps[i].way;
        }
    }
    return NO_WAY;
}
