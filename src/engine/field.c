/* A field is one flood, copied out. */
#include "base/stop.h"
#include "engine/choose.h"
#include "engine/map.h"
#include "engine/result.h"
#include "solver/algorithms.h"
#include "solver/flood.h"

/* Allows for rounding alone, since a follower of the flow adds up the slack of every move. */
static const double SAME_COST = 1 + 0x1p-44;

/* The first move, in the order of Direction, that starts a cheapest route. Each must lower the
 * cost, or the flow could circle; where a cheap cell vanishes in a vast sum, none does, and the way
 * that the flood came serves. */
static Direction downhill(const Flood *flood, Node node) {
    const MazedGrid *grid = flood->board->grid;
    const MazedRules *rules = &flood->board->rules;
    double here = flood->costs[node];
    for (unsigned moves = moves_from(grid, rules->diagonal, node); moves; moves &= moves - 1) {
        Direction way = (Direction)__builtin_ctz(moves);
        Node next = node + direction_offset(grid, way);
        double there = flood_cost(flood, next);
        if (there < here && there + move_cost(grid, rules, way, next) <= here * SAME_COST) {
            return way;
        }
    }
    return flood_way_back(flood, node);
}

static char flow_letter(const Flood *flood, Node node) {
    if (!flood_has_settled(flood, node)) {
        return '#';
    }
    if (flood->costs[node] == 0) {
        return '*';
    }
    return direction_letter(downhill(flood, node));
}

/* Whether a node was settled is hard to predict in a maze, so this does not branch on it. */
static void copy_costs(const Flood *flood, Node first, Node end, double *costs) {
    static const double UNREACHED = INFINITY;
    for (Node node = first; node < end;) {
        Node block_end = (node | (BLOCK_NODES - 1)) + 1;
        bool was_reset = flood->blocks[node >> BLOCK_SHIFT] >= flood->reset;
        for (block_end = block_end < end ? block_end : end; node < block_end; node++) {
            const double *choices[] = {&UNREACHED, &flood->costs[node]};
            *costs++ = *choices[was_reset && flood->marks[node] & MARK_SETTLED];
        }
    }
}

static MazedStatus copy_out(const Flood *flood, bool want_flow, const MazedStop *stop,
                            MazedField *field) {
    const MazedGrid *grid = flood->board->grid;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    size_t at = 0;
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col += STOP_METER_WORK) {
            Node first = grid_node(grid, (MazedCell){row, col});
            int32_t count = grid->cols - col < STOP_METER_WORK ? grid->cols - col : STOP_METER_WORK;
            copy_costs(flood, first, first + count, field->costs + at);
            for (int32_t i = 0; want_flow && i < count; i++) {
                field->flow[at + (size_t)i] = flow_letter(flood, first + i);
            }
            at += (size_t)count;
            status = stop_meter_add(&meter, (uint64_t)count);
        }
    }
    return status;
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

MazedStatus mazed_field(const MazedMap *map, const MazedFieldQuery *query,
                        const MazedContext *context, MazedField *field) {
    const Board *board = map->board;
    bool named = query->algorithm != MAZED_AUTO;
    field->algorithm = named ? query->algorithm : choose_flood(board, MAZED_AUTO, false);
    field->unsupported = unsupported_option(query, board);
    if (field->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    size_t cells = (size_t)board->grid->rows * (size_t)board->grid->cols;
    field->costs = result_array(field->costs, cells, sizeof *field->costs);
    if (query->want_flow) {
        field->flow = result_array(field->flow, cells, sizeof *field->flow);
    }
    if (!field->costs || (query->want_flow && !field->flow)) {
        return MAZED_NO_MEMORY;
    }
    FloodPlan plan = {.method = field->algorithm,
                      .origins = query->origins,
                      .toward_origins = query->toward_origins,
                      .has_max_cost = query->has_max_cost,
                      .max_cost = query->max_cost};
    Flood flood;
    MazedStatus status = flood_run(board, &plan, context, &flood);
    return status == MAZED_OK ? copy_out(&flood, query->want_flow, context->stop, field) : status;
}
