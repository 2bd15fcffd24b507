/* A field is one search: of the subgoals where that saves time, and otherwise of every cell. */
#include "base/stop.h"
#include "engine/choose.h"
#include "engine/flow.h"
#include "engine/map.h"
#include "engine/result.h"
#include "engine/snap.h"
#include "grid/goal.h"
#include "grid/tolerance.h"
#include "index/subgoals/subgoal_graph.h"
#include "solver/algorithms.h"
#include "solver/search/search.h"

/* What `bfs` takes for a cell, where `dijkstra` takes 1. */
static const double BFS_WORK = 0.15;

/* Whether a node was settled is hard to predict in a maze, so this does not branch on it. */
static void copy_costs(const SearchTree *search, Node first, Node end, double *costs) {
    static const double UNREACHED = INFINITY;
    for (Node node = first; node < end;) {
        Node block_end = (node | (BLOCK_NODES - 1)) + 1;
        bool was_reset = search->blocks[node >> BLOCK_SHIFT] >= search->reset;
        for (block_end = block_end < end ? block_end : end; node < block_end; node++) {
            const double *choices[] = {&UNREACHED, &search->costs[node]};
            *costs++ = *choices[was_reset && search->marks[node] & MARK_SETTLED];
        }
    }
}

static MazedStatus copy_out(const SearchTree *search, const MazedStop *stop, double *costs) {
    const MazedGrid *grid = search->board->grid;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col += STOP_METER_WORK) {
            Node first = grid_node(grid, (MazedCell){row, col});
            int32_t count = grid->cols - col < STOP_METER_WORK ? grid->cols - col : STOP_METER_WORK;
            copy_costs(search, first, first + count, costs);
            costs += count;
            status = stop_meter_add(&meter, (uint64_t)count);
        }
    }
    return status;
}

/* Visits only the blocks that the search came near, so a small field costs little on any map. */
static MazedStatus list_out(const SearchTree *search, const MazedStop *stop, MazedField *field) {
    const MazedGrid *grid = search->board->grid;
    size_t blocks = grid_word_count(grid);
    size_t first = search_next_block(search, 0);
    size_t count = 0;
    for (size_t block = first; block < blocks; block = search_next_block(search, block + 1)) {
        count += (size_t)__builtin_popcountll(search_settled_bits(search, block));
    }
    field->reached = result_array(field->reached, count, sizeof *field->reached);
    StopMeter meter = {.stop = stop};
    MazedStatus status = field->reached ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t block = first; field->reached_count < count && status == MAZED_OK;
         block = search_next_block(search, block + 1)) {
        for (uint64_t bits = search_settled_bits(search, block); bits; bits &= bits - 1) {
            Node node = (Node)block * BLOCK_NODES + __builtin_ctzll(bits);
            field->reached[field->reached_count++] =
                (MazedCellCost){grid_cell(grid, node), search->costs[node]};
        }
        status = stop_meter_add(&meter, BLOCK_NODES);
    }
    return status;
}

static bool make_room(const MazedGrid *grid, const MazedFieldQuery *query, MazedField *field) {
    size_t cells = (size_t)grid->rows * (size_t)grid->cols;
    if (!query->as_list) {
        field->costs = result_array(field->costs, cells, sizeof *field->costs);
    }
    if (query->want_flow) {
        field->flow = result_array(field->flow, cells, sizeof *field->flow);
    }
    field->reached_count = 0;
    return (query->as_list || field->costs) && (!query->want_flow || field->flow);
}

static const char *unsupported_option(const MazedFieldQuery *query, const Board *board) {
    if (!algorithm_info(query->algorithm)->fields) {
        return "field";
    }
    if (query->want_flow && !query->toward_origins) {
        return "flow";
    }
    return algorithm_unsupported_rule(query->algorithm, board);
}

static MazedStatus search_cells(const Board *board, const MazedFieldQuery *query, bool with_flow,
                                const MazedContext *context, MazedField *field) {
    SearchPlan plan = {.method = field->algorithm,
                       .origins = query->origins,
                       .toward_origins = query->toward_origins,
                       .has_max_cost = query->has_max_cost,
                       .max_cost = query->max_cost};
    SearchTree search;
    MazedStatus status = search_run(board, &plan, context, &search);
    if (status == MAZED_OK && with_flow) {
        status = flow_from_search(&search, context->stop, field->flow);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return query->as_list ? list_out(&search, context->stop, field)
                          : copy_out(&search, context->stop, field->costs);
}

static SubgoalWork work_of_field(const Board *board, const MazedFieldQuery *query) {
    double across = query->has_max_cost ? 2 * query->max_cost / board->grid->min_cost : INFINITY;
    double cells =
        fmin(across * across * (double)query->origins.count, (double)grid_open_count(board->grid));
    return (SubgoalWork){board_is(board, BOARD_STRAIGHT_ONLY) ? cells * BFS_WORK : cells, 1,
                         query->origins.count};
}

static MazedStatus fill_field(const Board *board, const MazedFieldQuery *query,
                              const MazedContext *context, MazedField *field) {
    bool named = query->algorithm != MAZED_AUTO;
    field->algorithm = named ? query->algorithm : choose_search(board, MAZED_AUTO, false);
    field->unsupported = unsupported_option(query, board);
    if (field->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    if (!make_room(board->grid, query, field)) {
        return MAZED_NO_MEMORY;
    }
    const SubgoalGraph *graph = NULL;
    MazedStatus status =
        named || query->as_list
            ? MAZED_OK
            : subgoal_graph_for(board, work_of_field(board, query), context, &graph);
    if (status != MAZED_OK) {
        return status;
    }
    bool flows_from_costs = query->want_flow && !query->as_list && flow_follows_from_costs(board);
    if (graph) {
        double limit = query->has_max_cost ? cost_with_ties(query->max_cost) : INFINITY;
        status = subgoal_field(graph, query->origins, limit, context, field->costs);
    } else {
        status = search_cells(board, query, query->want_flow && !flows_from_costs, context, field);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return flows_from_costs ? flow_from_costs(board, field->costs, context, field->flow) : MAZED_OK;
}

static MazedStatus fill_from_goals(const Board *board, MazedFieldQuery query, Goals origins,
                                   const MazedContext *context, MazedField *field) {
    MazedCellList cells = {0};
    MazedStatus status = MAZED_OK;
    query.origins = origins.cells;
    if (goals_have_area(origins)) {
        status = goals_list_open(board->grid, origins, context->stop, &cells);
        query.origins = cell_list_view(&cells);
    }
    if (status == MAZED_OK) {
        status = fill_field(board, &query, context, field);
    }
    cell_list_free(&cells);
    return status;
}

MazedStatus mazed_field(const MazedMap *map, const MazedFieldQuery *query,
                        const MazedContext *context, MazedField *field) {
    if (!field || !query || !map_can_answer(map, context) ||
        (unsigned)query->algorithm > MAZED_INDEX ||
        !goals_are_valid(map->grid, (Goals){query->origins, query->origin_extents}) ||
        (query->has_max_cost && isnan(query->max_cost)) || !(query->snap >= 0)) {
        return MAZED_INVALID_ARGUMENT;
    }
    Goals origins = {query->origins, query->origin_extents};
    MazedMap *own = NULL;
    MazedStatus status = map_for_unit(map, (Unit){&origins, .place_count = 1}, context->stop, &own);
    if (status != MAZED_OK) {
        mazed_map_free(own);
        return status;
    }
    const Board *board = (own ? own : map)->board;
    SnappedGoals snapped = {0};
    if (query->snap > 0) {
        status = snap_goals(board->grid, origins, query->snap, context->stop, &snapped);
        origins = snapped_goals_view(&snapped);
    }
    if (status == MAZED_OK) {
        status = fill_from_goals(board, *query, origins, context, field);
    }
    snapped_goals_free(&snapped);
    mazed_map_free(own);
    return status;
}
