/* The flags of `mazed solve`. Most are the API's fields, and are handed on as its options. */
#ifndef MAZED_APP_SOLVE_OPTIONS_H
#define MAZED_APP_SOLVE_OPTIONS_H

#include "api/api.h"
#include "app/flags.h"

typedef enum { FORMAT_AUTO, FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG, FORMAT_PNG } SolveFormat;
typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } SolveColour;

/* Each is spelled as in a query string. */
typedef struct {
    const char *source;
    const char *destination;
    FlagList destinations;
    FlagList via;
    bool optimize_order;
    bool closest;
    bool fewest_turns;
    const char *algorithm;
    FlagList open;
    FlagList costs;
    const char *threshold;
    const char *diagonal;
    const char *diagonal_cost;
    FlagList blocked;
    const char *agent_size;
    FlagList output;
} SolveFields;

typedef struct {
    SolveFields fields;
    const char *out; /* a path, or NULL for the standard output */
    bool json;
    uint64_t format; /* a SolveFormat */
    uint64_t colour; /* a SolveColour */
    ApiLimits limits;
} SolveOptions;

extern const FlagSet SOLVE_FLAGS;

/* The fields that were given. Start it as {0}, and free `text`. */
typedef struct {
    ApiOption each[FLAG_SET_MAX];
    size_t count;
    Buffer text; /* the names and values */
} SolveQuery;

/* Returns false when out of memory. */
bool solve_query_build(const SolveOptions *options, SolveQuery *query);

#endif
