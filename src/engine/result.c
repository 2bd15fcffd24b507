#include "mazed/result.h"

#include "base/memory.h"
#include "grid/route.h"

void mazed_result_free(MazedResult *result) {
    if (!result) {
        return;
    }
    route_free(&result->route);
    cell_list_free(&result->smooth);
    memory_free(result->smooth_jumps.jumps);
    memory_free(result->order);
    memory_free(result->legs);
    cell_list_free(&result->snapped);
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
