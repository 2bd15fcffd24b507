/* Coordinates and costs as text. Answers hold millions of them, and printf would take longer than
 * the search. Each writer needs DECIMAL_ROOM bytes, writes no NUL, and returns the new end. */
#ifndef MAZED_BASE_DECIMAL_H
#define MAZED_BASE_DECIMAL_H

#include <stdint.h>
#include <string.h>

enum { DECIMAL_ROOM = 32, DECIMAL_TABLE_SIZE = 10000 };

/* Four digits for each number, with leading zeros. It is read-only. */
extern char decimal_table[DECIMAL_TABLE_SIZE + 1][4];

char *decimal_write_any_int(char *out, int64_t value);

/* From 0 to below DECIMAL_TABLE_SIZE. */
static inline char *decimal_write_short_int(char *out, int64_t value) {
    int zeros = (value < 10) + (value < 100) + (value < 1000);
    memcpy(out, (const char *)decimal_table + 4 * value + zeros, 4);
    return out + 4 - zeros;
}

static inline char *decimal_write_int(char *out, int64_t value) {
    return (uint64_t)value < DECIMAL_TABLE_SIZE ? decimal_write_short_int(out, value)
                                                : decimal_write_any_int(out, value);
}

/* A finite cost of 0 or more, to 12 significant digits: enough for the promised 1e-9, and few
 * enough that 1.4 * 3 + 1 reads 5.2. */
char *decimal_write_cost(char *out, double cost);

/* What follows the whole part of a cost, comma included. */
typedef struct {
    char text[15];
    uint8_t length;
    double key;
} CostEnding;

enum { COST_ENDINGS = 1024 };

/* The costs of a field have few fractions, since each count of diagonal moves gives just one. So a
 * writer keeps the text of those that it has seen. Start it with `unit`, and the rest as zeros. */
typedef struct {
    double unit;
    CostEnding endings[COST_ENDINGS];
} CostWriter;

/* Each cost times the unit, or `null` for INFINITY, with a comma after it. It needs DECIMAL_ROOM
 * bytes for each. */
char *decimal_write_costs(char *out, const double *costs, size_t count, CostWriter *writer);

#endif
