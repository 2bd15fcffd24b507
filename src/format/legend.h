/* What the values in a maze mean, given the request's `open`, `walls`, `costs` and ends. Every
 * format asks here. Start a legend as {0}, which is the default; add to it, finish it, then read
 * it. */
#ifndef MAZED_FORMAT_LEGEND_H
#define MAZED_FORMAT_LEGEND_H

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"
#include "base/problem.h"

/* A number, or else borrowed UTF-8 text. 1, 1.0, "1" and true are all the number 1. */
typedef struct {
    const char *text; /* NULL for a number */
    size_t size;
    double number;
} CellValue;

static inline CellValue cell_value_of_number(double number) {
    return (CellValue){.number = number};
}

/* Text that spells a decimal number, or true or false in any case, becomes that number. */
CellValue cell_value_of_text(const char *text, size_t size);

/* An infinite cost or no cell at all, as languages print them. */
bool cell_value_is_impassable(CellValue value);

/* For a message. */
Excerpt cell_value_text(CellValue value);

typedef enum {
    CELL_UNKNOWN, /* an error: nothing gives the value a meaning */
    CELL_WALL,
    CELL_OPEN,
    CELL_SOURCE,
    CELL_DESTINATION,
} CellKind;

typedef struct {
    CellKind kind;
    double cost; /* of entering; 0 for a wall or an unknown value */
} CellMeaning;

/* An end that the request gives by its value. The usual marks of that end are then open cells. */
typedef struct {
    bool is_named;
    CellValue value;
} NamedEnd;

typedef struct {
    CellValue value;
    double cost;    /* 0 when only `open` names the value, and negative for a wall */
    bool is_listed; /* in `open` or `walls` */
} LegendEntry;

typedef struct {
    bool has_open;  /* whatever is not listed, in range or a mark is a wall */
    bool has_walls; /* or else it is open; never both */
    bool has_range; /* `open` or `walls` is the numbers from min to max */
    double min;
    double max;
    bool values_are_costs;
    Buffer entries; /* a LegendEntry for each value that `open`, `walls` and `costs` name */
    NamedEnd source;
    NamedEnd destination;
} Legend;

static inline LegendEntry *legend_entries(const Legend *legend) {
    return (LegendEntry *)legend->entries.data;
}

static inline size_t legend_entry_count(const Legend *legend) {
    return legend->entries.size / sizeof(LegendEntry);
}

/* The value's text must outlive the legend. */
void legend_add_open(Legend *legend, CellValue value);
void legend_add_wall(Legend *legend, CellValue value);
void legend_add_cost(Legend *legend, CellValue value, double cost);

typedef enum { LEGEND_READY, LEGEND_NO_MEMORY, LEGEND_TWO_COSTS } LegendStatus;

/* With LEGEND_TWO_COSTS, `clash` receives the value that was given different costs, or a cost and a
 * place among the walls. */
LegendStatus legend_finish(Legend *legend, CellValue *clash);
void legend_free(Legend *legend);

/* Returns false for lack of memory. Free the copy in any case. */
bool legend_copy(const Legend *legend, Legend *copy);

/* A kind of binary float. */
typedef struct {
    int digits;
    int least_exponent;
} FloatFormat;

/* A copy of a finished legend, whose values are as such a float holds them. Returns false for lack
 * of memory. Free it in any case. */
bool legend_round(const Legend *legend, FloatFormat floats, Legend *rounded);

/* Whether the request gave none of `open`, `walls` and `costs`. */
bool legend_is_default(const Legend *legend);

/* Whether `open` or `walls` was given, so that every value is one or the other. */
static inline bool legend_sorts_all(const Legend *legend) {
    return legend->has_open || legend->has_walls;
}

/* NULL unless `open`, `walls` or `costs` names this very value. */
const LegendEntry *legend_find(const Legend *legend, CellValue value);

static inline bool legend_has_in_range(const Legend *legend, CellValue value) {
    return !value.text && legend->has_range && value.number >= legend->min &&
           value.number <= legend->max;
}

/* Whether `costs` gives this value a cost. */
bool legend_prices(const Legend *legend, CellValue value);

/* Whether a number's meaning follows from a range and from `costs` being "values" alone. */
bool legend_is_arithmetic(const Legend *legend);

/* Whether the request names this very value. */
bool legend_names(const Legend *legend, CellValue value);

/* CELL_SOURCE or CELL_DESTINATION if the request names this value as that end, else CELL_UNKNOWN.
 */
CellKind legend_end_of(const Legend *legend, CellValue value);

CellMeaning legend_meaning(const Legend *legend, CellValue value);

/* Some formats have their own meanings for the values that a legend leaves out. These numbers are
 * stored with a map that has profiles. */
typedef enum {
    DIALECT_USUAL,
    DIALECT_PIXELS,      /* a picture: what has no meaning is a wall */
    DIALECT_OCCUPANCIES, /* a ROS map: only 0 is open */
    DIALECT_MOVING_AI,   /* its characters are terrain, and none is a mark */
    DIALECT_TILES,       /* a Tiled level, which says what its tiles mean; here as usual */
} ValueDialect;

#define MOVING_AI_OPEN ".GS" /* ground and swamp */
#define MOVING_AI_WALLS "@OTW"

CellMeaning legend_meaning_in(ValueDialect dialect, const Legend *legend, CellValue value);

#endif
