#include "index/subgoals/subgoal_graph.h"

#include <math.h>

#include "solver/frontier.h"
#include "solver/workspace.h"

static const ScratchKey SEEN = {"subgoals in sight"};
static const ScratchKey PAIRS = {"subgoal pairs"};
static const ScratchKey COSTS = {"subgoal costs"};
static const ScratchKey ENTRANCES = {"subgoal entrances"};

/* What each step takes, where a search of the grid takes 1 to settle a cell. */
static const double BUILD_PER_NODE = 0.03;
static const double BUILD_PER_SUBGOAL = 5;
static const double FLOOD_PER_SUBGOAL = 1;
static const double LOOK = 100;

enum { BUCKET_MOVES = 4, MOST_GAINS = 256 };

/* The graph may take as much memory as a search of the grid, or a little on any grid. */
enum { BYTES_PER_NODE = 9, ALWAYS_AFFORDABLE = 16 << 20, USUAL_PAIRS_PER_SUBGOAL = 4 };

typedef struct {
    uint32_t from;
    SubgoalEdge edge;
} SubgoalPair;

static size_t most_pairs(const MazedGrid *grid) {
    double bytes = fmax(ALWAYS_AFFORDABLE, (double)grid->node_count * BYTES_PER_NODE);
    return (size_t)(bytes / (sizeof(SubgoalPair) + 2 * sizeof(SubgoalEdge)));
}

/* For a StopMeter: a look along one diagonal may take a step for each row or column. */
static uint64_t work_of_diagonal(const SubgoalGraph *graph) {
    return visibility_capacity(graph->visibility.board->grid) / 64 + 8;
}

/* The graph and its arrays are one block, which grows as their sizes become known. Returns the
 * graph in its new place, or NULL. */
static SubgoalGraph *resize_block(void **block, const MazedGrid *grid, size_t count,
                                  size_t edge_count) {
    size_t numbers = sizeof(SubgoalGraph) + stop_maps_bytes(grid);
    size_t cells = numbers + ranks_word_count(grid) * sizeof(RankWord);
    size_t first_edge = cells + count * sizeof(MazedCell);
    size_t edges = first_edge + (count + 2) * sizeof(uint32_t);
    char *bytes = memory_resize(*block, edges + edge_count * sizeof(SubgoalEdge), 1);
    if (!bytes) {
        return NULL;
    }
    SubgoalGraph *graph = *block = bytes;
    stop_maps_place(&graph->visibility.maps, grid, graph + 1);
    graph->numbers = (RankWord *)(bytes + numbers);
    graph->cells = (MazedCell *)(bytes + cells);
    graph->first_edge = (uint32_t *)(bytes + first_edge);
    graph->edges = (SubgoalEdge *)(bytes + edges);
    return graph;
}

static uint64_t subgoals_of_word(const SubgoalGraph *graph, const MazedGrid *grid, size_t word) {
    uint64_t *const *stops = graph->visibility.maps.toward[RIGHT].stops;
    return le64toh(stops[STOPS_FALLING][word] | stops[STOPS_RISING][word]) & grid->open[word];
}

static void number_subgoals(SubgoalGraph *graph, const MazedGrid *grid) {
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        graph->count =
            ranks_store(graph->numbers, word, subgoals_of_word(graph, grid, word), graph->count);
    }
}

static void list_cells(SubgoalGraph *graph, const MazedGrid *grid) {
    MazedCell *cell = graph->cells;
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        for (uint64_t bits = subgoals_of_word(graph, grid, word); bits; bits &= bits - 1) {
            *cell++ = grid_cell(grid, (Node)word * 64 + __builtin_ctzll(bits));
        }
    }
}

static uint32_t number_of(const SubgoalGraph *graph, MazedCell subgoal) {
    return ranks_of(graph->numbers, grid_node(graph->visibility.board->grid, subgoal));
}

typedef struct {
    SubgoalPair *items;
    size_t count;
    size_t capacity;
} SubgoalPairs;

/* Lists each edge once, and counts those of subgoal n in first_edge[n + 2]. Stops early once there
 * are more than `most`. */
static MazedStatus list_pairs(SubgoalGraph *graph, size_t most, const MazedContext *context,
                              SubgoalPairs *pairs) {
    size_t room = visibility_capacity(graph->visibility.board->grid);
    MazedCell *seen = scratch_get(context->workspace, &SEEN, room, sizeof *seen);
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = seen ? MAZED_OK : MAZED_NO_MEMORY;
    memset(graph->first_edge, 0, (graph->count + 2) * sizeof *graph->first_edge);
    for (uint32_t from = 0; from < graph->count && pairs->count <= most && status == MAZED_OK;
         from++) {
        if (!pairs->items || pairs->count + room > pairs->capacity) {
            pairs->items = scratch_grow(context->workspace, &PAIRS, pairs->count + room,
                                        sizeof *pairs->items, &pairs->capacity);
            if (!pairs->items) {
                return MAZED_NO_MEMORY;
            }
        }
        MazedCell cell = graph->cells[from];
        size_t count = visibility_from_subgoal(&graph->visibility, cell, seen);
        for (size_t i = 0; i < count; i++) {
            int32_t moves = moves_between(cell, seen[i]);
            int32_t diagonal = abs(cell.row - seen[i].row) + abs(cell.col - seen[i].col) - moves;
            uint32_t to = number_of(graph, seen[i]);
            pairs->items[pairs->count++] =
                (SubgoalPair){from, {to, (uint16_t)(moves - diagonal), (uint16_t)diagonal}};
            graph->first_edge[to + 2]++;
            graph->longest_edge = moves > graph->longest_edge ? moves : graph->longest_edge;
        }
        graph->first_edge[from + 2] += (uint32_t)count;
        status = stop_meter_add(&meter, work_of_diagonal(graph));
    }
    return status;
}

static MazedStatus sort_edges(SubgoalGraph *graph, SubgoalPairs pairs, const MazedStop *stop) {
    uint32_t *next = graph->first_edge + 1;
    for (uint32_t number = 1; number <= graph->count; number++) {
        next[number] += next[number - 1];
    }
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < pairs.count && status == MAZED_OK; i++) {
        SubgoalPair pair = pairs.items[i];
        graph->edges[next[pair.from]++] = pair.edge;
        graph->edges[next[pair.edge.to]++] =
            (SubgoalEdge){pair.from, pair.edge.straight, pair.edge.diagonal};
        status = stop_meter_add(&meter, 1);
    }
    return status;
}

static MazedStatus add_edges(void **block, const MazedGrid *grid, const MazedContext *context) {
    SubgoalGraph *graph = *block;
    size_t most = most_pairs(grid);
    SubgoalPairs pairs = {0};
    MazedStatus status = list_pairs(graph, most, context, &pairs);
    if (status != MAZED_OK || pairs.count > most || graph->longest_edge > UINT16_MAX) {
        graph->edges = NULL;
        return status;
    }
    graph = resize_block(block, grid, graph->count, 2 * pairs.count);
    return graph ? sort_edges(graph, pairs, context->stop) : MAZED_NO_MEMORY;
}

static MazedStatus build_graph(const Board *board, const MazedContext *context, void **block) {
    const MazedGrid *grid = board->grid;
    *block = memory_zeroed(1, sizeof(SubgoalGraph));
    SubgoalGraph *graph = *block ? resize_block(block, grid, 0, 0) : NULL;
    if (!graph) {
        return MAZED_NO_MEMORY;
    }
    graph->visibility.board = board;
    MazedStatus status = stop_maps_fill(&graph->visibility.maps, grid, context->stop);
    if (status != MAZED_OK) {
        return status;
    }
    number_subgoals(graph, grid);
    graph = resize_block(block, grid, graph->count, 0);
    if (!graph) {
        return MAZED_NO_MEMORY;
    }
    list_cells(graph, grid);
    return add_edges(block, grid, context);
}

static const BoardView SUBGOAL_GRAPH = {build_graph};

MazedStatus subgoal_graph_for(const Board *board, SubgoalWork work, const MazedContext *context,
                              const SubgoalGraph **graph) {
    const MazedGrid *grid = board->grid;
    *graph = NULL;
    double spare = work.cells - BUILD_PER_NODE * grid->node_count - LOOK * (double)work.looks;
    if (!subgoals_serve(board) || spare <= 0) {
        return MAZED_OK;
    }
    double subgoals = subgoal_share(grid) * (double)grid_open_count(grid);
    if (subgoals * (BUILD_PER_SUBGOAL + FLOOD_PER_SUBGOAL * (double)work.floods) >= spare ||
        subgoals * USUAL_PAIRS_PER_SUBGOAL > (double)most_pairs(grid)) {
        return MAZED_OK;
    }
    const void *block;
    MazedStatus status = board_view(board, &SUBGOAL_GRAPH, context, &block);
    if (status == MAZED_OK && ((const SubgoalGraph *)block)->edges) {
        *graph = block;
    }
    return status;
}

/* Dijkstra's algorithm in waves: the subgoals of a bucket are taken in any order, and again if they
 * gain. An entry holds its subgoal's cost, and is stale if that has changed. */
typedef struct {
    const SubgoalGraph *graph;
    double *costs;
    FrontierEntry due[CHUNK_ENTRIES]; /* the entries of a chunk that are not stale */
    FrontierEntry gains[MOST_GAINS];  /* that wait to be queued */
    Frontier frontier;
} SubgoalFlood;

static bool queue_gains(SubgoalFlood *flood, const FrontierEntry *gains, size_t count) {
    if (!frontier_reserve(&flood->frontier, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        frontier_push_rough(&flood->frontier, gains[i].key, gains[i].node);
    }
    return true;
}

/* Which edges gain cannot be predicted, so they are listed without a branch and queued later. */
static bool relax_chunk(SubgoalFlood *flood, FrontierChunk chunk) {
    const SubgoalGraph *graph = flood->graph;
    const Board *board = graph->visibility.board;
    double straight = board->grid->min_cost;
    double diagonal =
        cost_at_least(board->grid, &board->rules, (MazedCell){0, 0}, (MazedCell){1, 1});
    double *costs = flood->costs;
    FrontierEntry *due = flood->due;
    size_t due_count = 0;
    for (const FrontierEntry *entry = chunk.first; entry < chunk.end; entry++) {
        __builtin_prefetch(graph->edges + graph->first_edge[entry->node]);
        due[due_count] = *entry;
        due_count += entry->key <= costs[entry->node];
    }
    FrontierEntry *gains = flood->gains;
    size_t count = 0;
    for (const FrontierEntry *from = due; from < due + due_count; from++) {
        const SubgoalEdge *end = graph->edges + graph->first_edge[from->node + 1];
        for (const SubgoalEdge *edge = graph->edges + graph->first_edge[from->node]; edge < end;
             edge++) {
            double cost = from->key + (edge->straight * straight + edge->diagonal * diagonal);
            double known = costs[edge->to];
            gains[count] = (FrontierEntry){cost, (Node)edge->to};
            count += cost < known;
            costs[edge->to] = cost < known ? cost : known;
            if (__builtin_expect(count == MOST_GAINS, false)) {
                if (!queue_gains(flood, gains, count)) {
                    return false;
                }
                count = 0;
            }
        }
    }
    return queue_gains(flood, gains, count);
}

/* A wall sees nothing. */
static size_t look_from(const SubgoalGraph *graph, MazedCell cell, MazedCell *seen) {
    return grid_cell_is_open(graph->visibility.board->grid, cell)
               ? visibility_from_cell(&graph->visibility, cell, seen)
               : 0;
}

static MazedStatus queue_origins(SubgoalFlood *flood, MazedCells origins,
                                 const MazedContext *context) {
    const SubgoalGraph *graph = flood->graph;
    const Board *board = graph->visibility.board;
    MazedCell *seen =
        scratch_get(context->workspace, &SEEN, visibility_capacity(board->grid), sizeof *seen);
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = seen ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t at = 0; at < origins.count && status == MAZED_OK; at++) {
        MazedCell origin = origins.cells[at];
        size_t count = look_from(graph, origin, seen);
        if (!frontier_reserve(&flood->frontier, count)) {
            return MAZED_NO_MEMORY;
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t number = number_of(graph, seen[i]);
            double cost = cost_at_least(board->grid, &board->rules, origin, seen[i]);
            if (cost < flood->costs[number]) {
                flood->costs[number] = cost;
                /* It may lie beyond the ring. To be taken early does no harm. */
                double bucket = fmin(cost * flood->frontier.buckets_per_key, FRONTIER_BUCKETS - 1);
                frontier_push_to(&flood->frontier, (int64_t)bucket, cost, (Node)number);
            }
        }
        status = stop_meter_add(&meter, ALL_DIRECTIONS * work_of_diagonal(graph));
    }
    return status;
}

MazedStatus subgoal_graph_flood(const SubgoalGraph *graph, MazedCells origins,
                                const MazedContext *context, const double **costs) {
    double move = graph->visibility.board->grid->min_cost;
    SubgoalFlood flood = {
        .graph = graph,
        .costs = scratch_get(context->workspace, &COSTS, graph->count + 1, sizeof **costs)};
    if (!flood.costs) {
        return MAZED_NO_MEMORY;
    }
    *costs = flood.costs;
    for (uint32_t number = 0; number < graph->count; number++) {
        flood.costs[number] = INFINITY;
    }
    frontier_init_rough(&flood.frontier, context->workspace, 0, BUCKET_MOVES * move,
                        2 * move * graph->longest_edge);
    flood.frontier.span = FRONTIER_BUCKETS; /* for the origins */
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = queue_origins(&flood, origins, context);
    for (Bucket wave = 0;
         status == MAZED_OK && (wave || frontier_take_wave(&flood.frontier, &wave));) {
        status = relax_chunk(&flood, frontier_take_chunk(&flood.frontier, &wave))
                     ? stop_meter_add(&meter, CHUNK_ENTRIES)
                     : MAZED_NO_MEMORY;
    }
    return status;
}

MazedStatus subgoal_goals_join(SubgoalGoals *goals, const SubgoalGraph *graph, MazedCells cells,
                               const MazedContext *context) {
    const Board *board = graph->visibility.board;
    *goals = (SubgoalGoals){graph, cells, NULL};
    MazedCell *seen =
        scratch_get(context->workspace, &SEEN, visibility_capacity(board->grid), sizeof *seen);
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = seen ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t at = 0, used = 0; at < cells.count && status == MAZED_OK; at++) {
        size_t count = look_from(graph, cells.cells[at], seen);
        goals->entrances = scratch_grow(context->workspace, &ENTRANCES, used + count + 1,
                                        sizeof *goals->entrances, &(size_t){0});
        if (!goals->entrances) {
            return MAZED_NO_MEMORY;
        }
        for (size_t i = 0; i < count; i++) {
            goals->entrances[used++] = (SubgoalEntrance){
                cost_at_least(board->grid, &board->rules, cells.cells[at], seen[i]),
                number_of(graph, seen[i])};
        }
        goals->entrances[used++].cost = INFINITY;
        status = stop_meter_add(&meter, ALL_DIRECTIONS * work_of_diagonal(graph));
    }
    return status;
}

MazedStatus subgoal_table_line(const SubgoalGoals *goals, MazedCell origin,
                               const MazedContext *context, double *costs, size_t stride) {
    const Visibility *visibility = &goals->graph->visibility;
    const Board *board = visibility->board;
    const double *reached;
    MazedStatus status =
        subgoal_graph_flood(goals->graph, (MazedCells){&origin, 1}, context, &reached);
    StopMeter meter = {.stop = context->stop};
    const SubgoalEntrance *entrance = goals->entrances;
    for (size_t at = 0; at < goals->cells.count && status == MAZED_OK; at++, entrance++) {
        MazedCell goal = goals->cells.cells[at];
        double least = INFINITY;
        for (; entrance->cost < INFINITY; entrance++) {
            double cost = reached[entrance->number] + entrance->cost;
            least = cost < least ? cost : least;
        }
        if (grid_cell_is_open(board->grid, origin) && grid_cell_is_open(board->grid, goal) &&
            visibility_is_clear(visibility, origin, goal)) {
            least = cost_at_least(board->grid, &board->rules, origin, goal);
        }
        costs[at * stride] = least;
        status = stop_meter_add(&meter, work_of_diagonal(goals->graph));
    }
    return status;
}
