/* cJSON, with its nodes in an arena that counts against the budget and heeds the deadline. */
#ifndef MAZED_JSON_PARSER_H
#define MAZED_JSON_PARSER_H

#include <cJSON.h>

#include "base/problem.h"
#include "mazed/context.h"

typedef struct ArenaBlock ArenaBlock;

/* Set the first two fields and zero the rest. */
typedef struct {
    const MazedStop *stop;
    size_t max_values; /* in one parse */
    ArenaBlock *blocks;
    char *free_space;
    size_t free_bytes;
    char *latest;       /* the last allocation, which alone can be taken back */
    MazedStatus status; /* why an allocation was refused */
} JsonParser;

/* Why a text was refused. */
typedef struct {
    MazedStatus status;   /* if not MAZED_OK, the text may be fine */
    bool too_many_values; /* likewise */
    size_t values;        /* at least as many as the nodes that were made, fault or not */
    const char *at;
    const char *found; /* words for what stands there; NULL for a plain syntax error */
} JsonFault;

/* Call it once, before any thread starts. */
void json_install_hooks(void);

/* Parses the value at `*text`, which lies `depth` brackets deep, and moves past it. The tree lasts
 * until the parser is cleared, and must not be given to cJSON_Delete(). NULL on a fault. */
cJSON *json_parse_value(JsonParser *parser, const char **text, const char *end, int depth,
                        JsonFault *fault);

/* The same for a whole text, with nothing but white space around the value. */
const cJSON *json_parse_document(JsonParser *parser, const char *text, const char *end,
                                 JsonFault *fault);

/* Whether only white space is left. */
bool json_check_end(const char *text, const char *end, JsonFault *fault);

/* Memory that lasts as long as the trees. If it is NULL, `status` says why. */
void *json_parser_alloc(JsonParser *parser, size_t size);

/* Frees every tree. The parser stays usable. */
void json_parser_clear(JsonParser *parser);

/* Describes a fault in the text from `start` to `end`, with its line and column. */
void json_describe_fault(const JsonParser *parser, const JsonFault *fault, const char *start,
                         const char *end, Problem *problem);

#endif
