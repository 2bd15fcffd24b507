#include "fleet/shift/roadmap.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/stop.h"

enum {
    TURNS = 2,
    MOST_WAIT_WEIGHT = 12,
    CROWDED_TURN_WEIGHT = 20, /* in a crowd, a turn also holds up those behind */
};

const uint8_t LANE_WEIGHTS[LANE_LEVELS] = {STEP_WEIGHT, STEP_WEIGHT, 5,  6,  7,  8,   10,  13,
                                           17,          23,          32, 46, 68, 100, 160, 250};

static size_t vertex_count(const FleetGraph *graph) {
    size_t count = 0;
    for (uint32_t tile = 1; tile < graph->tile_count; tile++) {
        count += (size_t)__builtin_popcountll(graph->vertices[tile]);
    }
    return count;
}

static void add_place(Roadmap *roadmap, const MazedGrid *grid, MazedCell cell) {
    Place place = roadmap->place_count++;
    Vertex vertex = fleet_graph_vertex(&roadmap->graph, cell);
    bool exists = roadmap->graph.vertices[vertex_tile(vertex)] & vertex_bit(vertex);
    Node node = grid_node(grid, cell);
    roadmap->cells[place] = cell;
    roadmap->vertices[place] = exists ? vertex : NO_VERTEX;
    roadmap->terrain[place] =
        grid_is_open(grid, node) ? (float)(grid_node_cost(grid, node) / grid->min_cost) : 1;
    if (exists) {
        roadmap->place_at[vertex] = place;
    }
}

static bool number_places(Roadmap *roadmap, const MazedGrid *grid, const Roadmap *earlier) {
    const FleetGraph *graph = &roadmap->graph;
    size_t kept = earlier ? earlier->place_count : 0;
    size_t most = kept + vertex_count(graph);
    size_t vertices = (size_t)graph->tile_count * TILE_CELLS;
    roadmap->place_at = memory_alloc(vertices, sizeof(Place));
    roadmap->vertices = memory_alloc(most, sizeof(Vertex));
    roadmap->cells = memory_alloc(most, sizeof(MazedCell));
    roadmap->terrain = memory_alloc(most, sizeof(float));
    roadmap->wait_weights = memory_alloc(most, sizeof(uint8_t));
    if (!roadmap->wait_weights || !roadmap->place_at || !roadmap->vertices || !roadmap->cells ||
        !roadmap->terrain || most > UINT32_MAX >> 5) {
        return false;
    }
    memset(roadmap->place_at, 0xff, vertices * sizeof(Place));
    for (Place place = 0; place < kept; place++) {
        add_place(roadmap, grid, earlier->cells[place]);
    }
    for (Vertex vertex = TILE_CELLS; vertex < vertices; vertex++) {
        if (graph->vertices[vertex_tile(vertex)] & vertex_bit(vertex) &&
            roadmap->place_at[vertex] == NO_PLACE) {
            add_place(roadmap, grid, fleet_graph_cell(graph, vertex));
        }
    }
    roadmap->pose_count = roadmap->place_count << roadmap->heading_bits;
    return true;
}

/* Adds the arc for a move of the graph, if the pose faces that way. A link keeps the heading. */
static Arc *add_move(const Roadmap *roadmap, Pose pose, Way way, Vertex to, Arc *arc) {
    Direction heading = pose_heading(roadmap, pose);
    if (roadmap->heading_bits > 0 && way < WAY_LINK && way != heading) {
        return arc;
    }
    *arc = (Arc){.other = roadmap->place_at[to] << roadmap->heading_bits | heading,
                 .action = way < WAY_LINK ? (uint16_t)way : ACTION_LINK};
    return arc + 1;
}

static Arc *add_arcs(const Roadmap *roadmap, Pose pose, Arc *arc) {
    const Edges *edges = &roadmap->graph.forward;
    Vertex vertex = pose_vertex(roadmap, pose);
    if (vertex == NO_VERTEX) {
        return arc;
    }
    const FleetTile *tile = &edges->tiles[vertex_tile(vertex)];
    for (Direction side = DOWN; side <= LEFT; side++) {
        if (tile->exits[side] & vertex_bit(vertex)) {
            arc = add_move(roadmap, pose, side, edges_step(edges, vertex, side), arc);
        }
    }
    for (uint32_t i = tile->first_jump;
         tile->jump_sources & vertex_bit(vertex) && i < tile->end_jump; i++) {
        if (edges->jumps[i].from == vertex) {
            arc = add_move(roadmap, pose, edges->jumps[i].way, edges->jumps[i].to, arc);
        }
    }
    if (roadmap->heading_bits > 0) {
        Pose facing_down = pose - pose_heading(roadmap, pose);
        *arc++ = (Arc){facing_down + (pose + 3) % 4, .action = ACTION_CLOCKWISE};
        *arc++ = (Arc){facing_down + (pose + 1) % 4, .action = ACTION_ANTICLOCKWISE};
    }
    return arc;
}

static MazedStatus list_arcs(Roadmap *roadmap, const MazedStop *stop) {
    size_t poses = roadmap->pose_count;
    size_t most = poses * (roadmap->heading_bits > 0 ? 1 + TURNS : STRAIGHT_DIRECTIONS) +
                  (roadmap->graph.jump_count << roadmap->heading_bits);
    ArcLists *forward = &roadmap->forward;
    *forward =
        (ArcLists){memory_alloc(poses + 1, sizeof(uint32_t)), memory_alloc(most, sizeof(Arc))};
    if (!forward->first || !forward->arcs) {
        return MAZED_NO_MEMORY;
    }
    StopMeter meter = {.stop = stop};
    forward->first[0] = 0;
    for (Pose pose = 0; pose < poses; pose++) {
        Arc *end = add_arcs(roadmap, pose, forward->arcs + forward->first[pose]);
        forward->first[pose + 1] = (uint32_t)(end - forward->arcs);
        MazedStatus status = stop_meter_add(&meter, 1);
        if (status != MAZED_OK) {
            return status;
        }
    }
    roadmap->backward = (ArcLists){memory_alloc(poses + 2, sizeof(uint32_t)),
                                   memory_alloc(forward->first[poses], sizeof(Arc))};
    return roadmap->backward.first && roadmap->backward.arcs ? MAZED_OK : MAZED_NO_MEMORY;
}

MazedStatus roadmap_build(Roadmap *roadmap, const Board *board, MazedCells stranded, bool rotates,
                          const Roadmap *earlier, const MazedStop *stop) {
    *roadmap = (Roadmap){
        .rows = board->grid->rows, .cols = board->grid->cols, .heading_bits = rotates ? 2 : 0};
    MazedStatus status = fleet_graph_build(&roadmap->graph, board, stranded, stop);
    if (status != MAZED_OK) {
        return status;
    }
    return number_places(roadmap, board->grid, earlier) ? list_arcs(roadmap, stop)
                                                        : MAZED_NO_MEMORY;
}

void roadmap_free(Roadmap *roadmap) {
    fleet_graph_free(&roadmap->graph);
    memory_free(roadmap->place_at);
    memory_free(roadmap->vertices);
    memory_free(roadmap->cells);
    memory_free(roadmap->terrain);
    memory_free(roadmap->wait_weights);
    memory_free(roadmap->forward.first);
    memory_free(roadmap->forward.arcs);
    memory_free(roadmap->backward.first);
    memory_free(roadmap->backward.arcs);
    *roadmap = (Roadmap){0};
}

/* A counting sort of the forward arcs by where they end. */
static void reverse_arcs(Roadmap *roadmap) {
    const ArcLists *forward = &roadmap->forward;
    uint32_t *first = roadmap->backward.first;
    uint32_t poses = roadmap->pose_count;
    memset(first, 0, ((size_t)poses + 2) * sizeof *first);
    for (uint32_t i = 0; i < forward->first[poses]; i++) {
        first[forward->arcs[i].other + 2]++;
    }
    for (Pose pose = 0; pose < poses; pose++) {
        first[pose + 2] += first[pose + 1];
    }
    for (Pose pose = 0; pose < poses; pose++) {
        for (const Arc *arc = arcs_begin(forward, pose); arc < arcs_end(forward, pose); arc++) {
            roadmap->backward.arcs[first[arc->other + 1]++] = (Arc){pose, arc->weight, arc->action};
        }
    }
}

/* Waiting weighs less than going to and fro, so an agent that is held up stands still. */
static uint8_t wait_weight(const Roadmap *roadmap, Place place) {
    const ArcLists *forward = &roadmap->forward;
    const ArcLists *backward = &roadmap->backward;
    Pose pose = place << roadmap->heading_bits;
    unsigned least = roadmap->heading_bits > 0 ? CROWDED_TURN_WEIGHT : MOST_WAIT_WEIGHT;
    for (const Arc *out = arcs_begin(forward, pose); out < arcs_end(forward, pose); out++) {
        for (const Arc *back = arcs_begin(backward, pose); back < arcs_end(backward, pose);
             back++) {
            unsigned weight = (out->weight + back->weight - 1U) / 2;
            least = back->other == out->other && weight < least ? weight : least;
        }
    }
    return (uint8_t)(least > 0 ? least : 1);
}

static float unscaled_weight(const Roadmap *roadmap, const CellLanes *lanes, Pose pose,
                             Action action) {
    if (!lanes || action == ACTION_LINK) {
        return STEP_WEIGHT;
    }
    if (action > ACTION_LINK) {
        return CROWDED_TURN_WEIGHT;
    }
    unsigned levels = lanes[roadmap_cell_index(roadmap, pose_place(roadmap, pose))];
    return LANE_WEIGHTS[(levels >> LANE_BITS * action) % LANE_LEVELS];
}

void roadmap_weigh(Roadmap *roadmap, const CellLanes *lanes) {
    /* No route may weigh 2^31. */
    size_t affordable = INT32_MAX / ((size_t)roadmap->rows * (size_t)roadmap->cols + 1) /
                        (roadmap->heading_bits > 0 ? 1 + TURNS : 1);
    float limit = affordable < 1 ? 1 : (float)(affordable < MOST_WEIGHT ? affordable : MOST_WEIGHT);
    for (Pose pose = 0; pose < roadmap->pose_count; pose++) {
        for (uint32_t i = roadmap->forward.first[pose]; i < roadmap->forward.first[pose + 1]; i++) {
            Arc *arc = &roadmap->forward.arcs[i];
            float weight = unscaled_weight(roadmap, lanes, pose, (Action)arc->action) *
                           roadmap->terrain[pose_place(roadmap, arc->other)];
            arc->weight = (uint16_t)(weight < limit ? weight + 0.5F : limit);
        }
    }
    reverse_arcs(roadmap);
    for (Place place = 0; place < roadmap->place_count; place++) {
        roadmap->wait_weights[place] = wait_weight(roadmap, place);
    }
}

uint64_t roadmap_fingerprint(const Roadmap *roadmap) {
    const ArcLists *forward = &roadmap->forward;
    uint64_t sum = rng_mix((uint64_t)roadmap->rows << 32 | (uint32_t)roadmap->cols);
    for (Pose pose = 0; pose < roadmap->pose_count; pose++) {
        uint64_t hash = roadmap_cell_index(roadmap, pose_place(roadmap, pose));
        for (const Arc *arc = arcs_begin(forward, pose); arc < arcs_end(forward, pose); arc++) {
            Place to = pose_place(roadmap, arc->other);
            uint32_t terrain;
            memcpy(&terrain, &roadmap->terrain[to], sizeof terrain);
            hash = rng_mix(hash) ^ ((uint64_t)terrain << 32 | roadmap_cell_index(roadmap, to));
        }
        sum += pose_vertex(roadmap, pose) == NO_VERTEX ? 0 : rng_mix(hash);
    }
    return sum;
}

Pose roadmap_follow(const Roadmap *roadmap, Pose from, Action action) {
    const ArcLists *forward = &roadmap->forward;
    for (const Arc *arc = arcs_begin(forward, from); arc < arcs_end(forward, from); arc++) {
        if (arc->action == action) {
            return arc->other;
        }
    }
    return action == ACTION_WAIT ? from : NO_PLACE;
}

size_t roadmap_bytes(const Roadmap *roadmap) {
    return memory_size(roadmap->place_at) + memory_size(roadmap->vertices) +
           memory_size(roadmap->cells) + memory_size(roadmap->terrain) +
           2 * (memory_size(roadmap->forward.first) + memory_size(roadmap->forward.arcs));
}
