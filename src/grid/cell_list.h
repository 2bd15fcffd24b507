#ifndef MAZED_GRID_CELL_LIST_H
#define MAZED_GRID_CELL_LIST_H

#include "mazed/result.h"

/* Makes room for `more` cells after the last. */
MazedStatus cell_list_reserve(MazedCellList *list, size_t more);

static inline MazedStatus cell_list_push(MazedCellList *list, MazedCell cell) {
    if (list->count == list->capacity && cell_list_reserve(list, 1) != MAZED_OK) {
        return MAZED_NO_MEMORY;
    }
    list->cells[list->count++] = cell;
    return MAZED_OK;
}

static inline MazedCells cell_list_view(const MazedCellList *list) {
    return (MazedCells){list->cells, list->count};
}

void cell_list_reverse(MazedCellList *list);
void cell_list_free(MazedCellList *list);

#endif
