/* The fields of a request, gathered from its body and its query string. */
#ifndef MAZED_API_FIELDS_H
#define MAZED_API_FIELDS_H

#include "api/api.h"
#include "api/json/parser.h"
#include "api/json/read.h"

typedef enum {
    FIELD_MAZE,
    FIELD_MAP,
    FIELD_OPEN,
    FIELD_COSTS,
    FIELD_THRESHOLD,
    FIELD_DIAGONAL,
    FIELD_DIAGONAL_COST,
    FIELD_AGENT_SIZE,
    FIELD_BLOCKED,
    FIELD_SOURCE,
    FIELD_DESTINATION,
    FIELD_SOURCES,
    FIELD_DESTINATIONS,
    FIELD_VIA,
    FIELD_OPTIMIZE_ORDER,
    FIELD_CLOSEST,
    FIELD_FEWEST_TURNS,
    FIELD_QUERIES,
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

/* `body` is an object, a bare maze or NULL. Refuses a field that is unknown to the operation,
 * repeated, or given in both places. */
bool fields_gather(const ApiRequest *request, const cJSON *body, JsonParser *parser,
                   Value fields[FIELD_COUNT], Problem *problem);

#endif
