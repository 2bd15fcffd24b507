/* The inside of a Call, shared by the operations. */
#ifndef MAZED_REQUEST_CALL_H
#define MAZED_REQUEST_CALL_H

#include "format/evidence.h"
#include "format/picture/picture.h"
#include "request/body.h"
#include "request/coordinates.h"
#include "request/fields.h"
#include "request/request.h"

/* What a question is about: a maze from the request or a stored one, under the request's rules. */
typedef struct {
    const Maze *maze;
    Coordinates coordinates;
    UnitClues unit_clues;
    bool snaps;
    double snap; /* in cells */
    MazedRules rules;
    MazedCellList blocked;
    MazedCellList occupied;
    Evidence evidence;
    bool has_default_walls; /* so that the maze may have been meant otherwise */
    KeptMap kept;           /* {0} if the request brought its maze */
    Maze own_maze;   /* the request's, or an overlay of the stored one with the request's changes */
    Picture picture; /* of the maze, if it came as one */
    const MazedMap *base; /* the kept map, or that of its profile, if it can serve */
    MazedMap *own_map;
    /* With profiles, `maze` and `rules` become those of one, and these two keep what they were. */
    const Maze *values;
    MazedRules common_rules;
    Maze profile_maze;       /* owns nothing */
    MazedGrid *profile_grid; /* owned; NULL where that of `base` serves */
} RequestMap;

struct Call {
    const FrontEnd *front_end;
    const struct Operation *operation;
    CallInput request;
    Reply reply;
    Problem *problem; /* the reply's */
    MazedStop stop;
    bool fast_lane;
    bool is_parsed;
    bool is_read;
    bool body_is_file;
    JsonParser parser;
    Value fields[FIELD_COUNT]; /* their nodes last only while the request is read */
    Options options;
    RequestMap map;
    void *question; /* the operation's own, zeroed at first */
    uint64_t phase_began_ns;
};

/* An operation is one file, and a row in request.c or in a front end. */
typedef struct Operation {
    size_t question_size;
    /* Checks the fields and fills the question. It waits only if the request names a map. */
    bool (*read)(Call *call);
    /* On a worker: writes the reply, which starts as an empty 200 of JSON. It leaves a JSON object
     * open, for the core to add the hint. */
    bool (*answer)(Call *call, const MazedContext *context);
    void (*release)(void *question); /* may be NULL */
} Operation;

extern const Operation SOLVE_OPERATION;
extern const Operation BATCH_OPERATION;
extern const Operation TABLE_OPERATION;
extern const Operation FIELD_OPERATION;
extern const Operation FLEET_OPERATION;
extern const Operation FLEET_NEXT_OPERATION;
extern const Operation GENERATE_OPERATION;

/* Only while the request is read. */
static inline bool call_has(const Call *call, Field field) {
    return call->fields[field].node != NULL;
}

/* Adds the time since the last phase to one of the reply's timings. */
static inline void call_end_phase(Call *call, uint64_t *timing_ns) {
    uint64_t now = clock_now_ns();
    *timing_ns += now - call->phase_began_ns;
    call->phase_began_ns = now;
}

static inline ListLimit call_list_limit(const Call *call) {
    return (ListLimit){call->front_end->limits.max_list, "--max-list"};
}

#endif
