/* Turns a cell's value into its code (grid/values.h), and back. A number or a short text is spelled
 * out by its code. A longer text has to be listed, and the list is kept with the map. */
#ifndef MAZED_FORMAT_VALUE_TABLE_H
#define MAZED_FORMAT_VALUE_TABLE_H

#include <stdint.h>

#include "format/legend.h"

enum { VALUE_SHORT_BYTES = 6, VALUE_TABLE_MOST_TEXTS = 250000 };

/* Start it as {0}. Any threads may read it while none adds to it. */
typedef struct {
    Buffer texts; /* of CellValue, whose texts it owns */
    uint32_t *slots;
} ValueTable;

void value_table_free(ValueTable *table);

static inline size_t value_table_count(const ValueTable *table) {
    return table->texts.size / sizeof(CellValue);
}

static inline CellValue value_table_at(const ValueTable *table, size_t index) {
    return ((const CellValue *)table->texts.data)[index];
}

/* 0 for a longer text that is not listed, and for a number that is out of range. */
double value_table_find(const ValueTable *table, CellValue value);

/* Lists a text of any length, and points `value` at the table's copy. MAZED_UNSUPPORTED if the
 * table is full. */
MazedStatus value_table_keep(ValueTable *table, CellValue *value);

/* Like value_table_find(), but it lists the value if need be. MAZED_INVALID_ARGUMENT for a number
 * that is out of range. */
MazedStatus value_table_add(ValueTable *table, CellValue value, double *code);

typedef struct {
    char bytes[VALUE_SHORT_BYTES + 1];
} ShortText;

/* The value borrows from the table or from `space`, and its text has a NUL after it. A code that
 * means nothing gives "null". */
CellValue value_table_decode(const ValueTable *table, double code, ShortText *space);

#endif
