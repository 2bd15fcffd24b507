/* A hint, and the options that it proposes, as JSON. */
#ifndef MAZED_REQUEST_HINTS_WRITE_H
#define MAZED_REQUEST_HINTS_WRITE_H

#include <cJSON.h>

#include "base/buffer.h"
#include "base/hint.h"

enum { MOST_PROPOSED_OPTIONS = 8 };

/* Room for the nodes, so that nothing is allocated. */
typedef struct {
    cJSON object;
    cJSON members[MOST_PROPOSED_OPTIONS];
    char text[sizeof(Problem)];
} ProposedOptions;

/* The member `hint_options` for a hint or a problem's detail, or NULL if it proposes none. */
cJSON *proposed_options(const char *text, ProposedOptions *room);

/* Members of an open object, each after a comma, if the hint says anything. */
void write_hint(Buffer *out, const Hint *hint);

#endif
