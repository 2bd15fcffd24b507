/* Advice that goes with an answer, such as when a maze seems to have been meant otherwise.
 *
 * In its text, and in a problem's detail, `name` in backquotes is a field of the request, and
 * `name=value` is an option, spelled as in a query string. The options of one text, taken together,
 * must be what it proposes: clients apply them as they stand. Mention any other way by `name`
 * alone.
 *
 *     hint_add(hint, "The floor may be 0. If so, set `open=0`."); */
#ifndef MAZED_BASE_HINT_H
#define MAZED_BASE_HINT_H

#include "base/problem.h"

/* Start it as {0}. */
typedef struct {
    char text[480]; /* valid UTF-8; empty if there is no hint */
} Hint;

/* Adds sentences. They are dropped if `hint` is NULL or has no room, or if both they and the
 * earlier ones propose options, since two such proposals may not hold together. */
void hint_add(Hint *hint, const char *format, ...) PROBLEM_FORMAT(2);

/* A field or an option in backquotes. */
typedef struct {
    const char *name; /* just after the opening quote */
    size_t name_size;
    const char *value; /* NULL for a field alone */
    size_t value_size;
    const char *end; /* just after the closing quote */
} Mention;

/* Finds the first in `text`. */
bool mention_find(const char *text, Mention *mention);

bool text_proposes_options(const char *text);

#endif
