/* Dijkstra's algorithm ("A note on two problems in connexion with graphs", 1959), and A* (Hart,
 * Nilsson and Raphael, 1968), which is the same loop with an estimate added to each key. It knows
 * nothing of a board but its expansions. The estimate is consistent, so a node settles once. */
#include "solver/search/general.h"

#include "base/stop.h"
#include "solver/search/search.h"

enum { WORK_PER_NODE = 4 };

typedef struct {
    SearchTree *search;
    bool is_guided;
    Box goals;
    Frontier frontier;
} General;

void frontier_init_for_board(Frontier *frontier, MazedWorkspace *workspace, const Board *board,
                             bool is_guided, double first_key, double surcharge) {
    const MazedGrid *grid = board->grid;
    /* A step may raise the estimate by as much as it costs, and a link by the way across the map.
     */
    double steps = grid->links ? (double)grid->rows + grid->cols : 2;
    double swing = is_guided ? steps * grid->min_cost : 0;
    frontier_init(frontier, workspace, first_key, is_guided ? 0 : board->cheapest_move,
                  board->max_move_cost + swing + surcharge);
}

static double estimate(const General *general, Node node) {
    if (!general->is_guided) {
        return 0;
    }
    const Board *board = general->search->board;
    Box here = node_box(board, node);
    return general->search->toward_origins ? board_lower_bound(board, general->goals, here)
                                           : board_lower_bound(board, here, general->goals);
}

static bool relax(General *general, Node node) {
    SearchTree *search = general->search;
    Expansion moves;
    for (const Move *move = expand(&moves, search->board, node, search->toward_origins); move;
         move = next_move(&moves)) {
        Node next = move->node;
        if (!search_was_reset(search, next)) {
            search_reset_block(search, next >> BLOCK_SHIFT);
        }
        double cost = search->costs[node] + move->cost;
        if (cost < search->costs[next] && !(search->marks[next] & MARK_SETTLED)) {
            if (!frontier_reserve(&general->frontier, 1)) {
                return false;
            }
            search->costs[next] = cost;
            search->arrivals[next] = (Arrival){node, move->way};
            frontier_push(&general->frontier, cost + estimate(general, next), next);
        }
    }
    return true;
}

static MazedStatus settle_all(General *general, const SearchPlan *plan, const MazedStop *stop) {
    SearchTree *search = general->search;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    size_t settled = 0;
    for (FrontierEntry entry; status == MAZED_OK && frontier_pop(&general->frontier, &entry);) {
        uint8_t *mark = &search->marks[entry.node];
        if (*mark & MARK_SETTLED || entry.key > search->limit) {
            continue;
        }
        *mark |= MARK_SETTLED;
        if (*mark & MARK_GOAL && search_reach_goal(search, plan, search->costs[entry.node])) {
            break;
        }
        if (++settled == plan->most_settled) {
            break;
        }
        status =
            relax(general, entry.node) ? stop_meter_add(&meter, WORK_PER_NODE) : MAZED_NO_MEMORY;
    }
    return status;
}

MazedStatus search_general(SearchTree *search, const SearchPlan *plan,
                           const MazedContext *context) {
    const MazedGrid *grid = search->board->grid;
    General general = {search, plan->method == MAZED_ASTAR, box_around(plan->goals), {0}};
    double first_key = estimate(&general, grid_node(grid, plan->origins.cells[0]));
    frontier_init_for_board(&general.frontier, context->workspace, search->board, general.is_guided,
                            first_key, 0);
    if (!frontier_reserve(&general.frontier, plan->origins.count)) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < plan->origins.count; i++) {
        Node node = grid_node(grid, plan->origins.cells[i]);
        if (search->costs[node] > 0) { /* neither a wall nor queued already */
            search->costs[node] = 0;
            frontier_push(&general.frontier, first_key, node);
        }
    }
    return settle_all(&general, plan, context->stop);
}
