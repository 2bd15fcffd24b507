#include "mazed/result.h"

#include "base/memory.h"
#include "grid/cell_list.h"

void mazed_result_free(MazedResult *result) {
    cell_list_free(&result->route.corners);
    cell_list_free(&result->smooth);
    memory_free(result->order);
    *result = (MazedResult){0};
}

void mazed_table_free(MazedTable *table) {
    memory_free(table->costs);
    *table = (MazedTable){0};
}

void mazed_field_free(MazedField *field) {
    memory_free(field->costs);
    memory_free(field->flow);
    *field = (MazedField){0};
}
