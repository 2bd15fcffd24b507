#include "engine/result.h"

#include "grid/route.h"

void result_clear_route(MazedResult *result, MazedCell source) {
    route_clear(&result->route);
    result->smooth.count = 0;
    result->smooth_jumps.count = 0;
    result->smooth_length = 0;
    result->leg_count = 0;
    result->end = source;
}

static void free_route(MazedResult *result) {
    route_free(&result->route);
    cell_list_free(&result->smooth);
    memory_free(result->smooth_jumps.jumps);
    memory_free(result->legs);
}

void mazed_result_free(MazedResult *result) {
    if (!result) {
        return;
    }
    free_route(result);
    memory_free(result->order);
    cell_list_free(&result->snapped);
    cell_list_free(&result->chokepoints);
    cell_list_free(&result->visited);
    for (size_t i = 0; i < memory_size(result->routes) / sizeof *result->routes; i++) {
        free_route(&result->routes[i]);
    }
    memory_free(result->routes);
    *result = (MazedResult){0};
}

void mazed_table_free(MazedTable *table) {
    if (!table) {
        return;
    }
    memory_free(table->costs);
    *table = (MazedTable){0};
}

void mazed_field_free(MazedField *field) {
    if (!field) {
        return;
    }
    memory_free(field->costs);
    memory_free(field->flow);
    memory_free(field->reached);
    *field = (MazedField){0};
}
