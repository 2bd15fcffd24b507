#include "grid/cell_list.h"

#include "base/memory.h"

enum { FIRST_CAPACITY = 32 };

MazedStatus cell_list_reserve(MazedCellList *list, size_t more) {
    if (more <= list->capacity - list->count) {
        return MAZED_OK;
    }
    size_t capacity = list->capacity ? 2 * list->capacity : FIRST_CAPACITY;
    capacity = capacity < list->count + more ? list->count + more : capacity;
    MazedCell *cells = memory_resize(list->cells, capacity, sizeof *cells);
    if (!cells) {
        return MAZED_NO_MEMORY;
    }
    list->cells = cells;
    list->capacity = capacity;
    return MAZED_OK;
}

void cell_list_reverse(MazedCellList *list) {
    for (size_t i = 0; i < list->count / 2; i++) {
        MazedCell first = list->cells[i];
        list->cells[i] = list->cells[list->count - 1 - i];
        list->cells[list->count - 1 - i] = first;
    }
}

void cell_list_free(MazedCellList *list) {
    memory_free(list->cells);
    *list = (MazedCellList){0};
}
