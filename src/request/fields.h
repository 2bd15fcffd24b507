/* The fields of a request, gathered from its body and its query string. */
#ifndef MAZED_REQUEST_FIELDS_H
#define MAZED_REQUEST_FIELDS_H

#include "request/option_text.h"
#include "request/request.h"

typedef enum {
    FIELD_MAZE,
    FIELD_MAP,
    FIELD_MIN_VERSION,
    FIELD_OPEN,
    FIELD_WALLS,
    FIELD_COSTS,
    FIELD_WALL_BITS,
    FIELD_PASSAGE_BITS,
    FIELD_THRESHOLD,
    FIELD_READ,
    FIELD_LAYERS,
    FIELD_WALL_LAYERS,
    FIELD_WALL_PROPERTY,
    FIELD_COST_PROPERTY,
    FIELD_DIAGONAL,
    FIELD_DIAGONAL_COST,
    FIELD_AGENT_SIZE,
    FIELD_FENCES,
    FIELD_ONE_WAY,
    FIELD_LINKS,
    FIELD_WRAP,
    FIELD_HEX,
    FIELD_FRAME,
    FIELD_COORDINATES,
    FIELD_RADIUS,
    FIELD_CLEARANCE,
    FIELD_SNAP,
    FIELD_BLOCKED,
    FIELD_OCCUPIED,
    FIELD_SOURCE,
    FIELD_DESTINATION,
    FIELD_SOURCES,
    FIELD_DESTINATIONS,
    FIELD_VIA,
    FIELD_OPTIMIZE_ORDER,
    FIELD_CLOSEST,
    FIELD_FEWEST_TURNS,
    FIELD_TURN_COST,
    FIELD_HEADING,
    FIELD_QUERIES,
    FIELD_AGENTS,
    FIELD_IMPROVE_MS,
    FIELD_MAX_COST,
    FIELD_ALGORITHM,
    FIELD_OUTPUT,
    FIELD_NAME,
    FIELD_EDITS,
    FIELD_LIMIT,
    FIELD_AFTER,
    FIELD_INCLUDE,
    FIELD_TIMEOUT_MS,
    FIELD_COUNT,
} Field;

enum {
    SETTLED_WHEN_STORED = 1, /* it is refused beside `map` */
    CHANGES_GRID = 2,        /* beside `map`, it needs an overlay of the stored grid */
};

typedef struct {
    const char *name;
    unsigned operations; /* a bit for each OperationKind */
    OptionSyntax syntax;
    /* For the flag that it becomes; without `help` it is none. */
    const char *value_name; /* NULL for a boolean. With ",..." or ";..." the flag may be repeated */
    const char *help;
    const char *default_text;
    char letter;
    unsigned traits;
} FieldSpec;

extern const FieldSpec FIELDS[FIELD_COUNT];

static inline bool field_applies(Field field, OperationKind operation) {
    return FIELDS[field].operations >> operation & 1;
}

/* `body` is an object, a bare maze or NULL. Refuses a field that is unknown to the operation,
 * repeated, or given in both places. */
bool fields_gather(const CallInput *request, const cJSON *body, JsonParser *parser,
                   Value fields[FIELD_COUNT], Problem *problem);

#endif
