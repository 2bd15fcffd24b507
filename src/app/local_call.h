/* Puts a subcommand's one request to the core, in this process. */
#ifndef MAZED_APP_LOCAL_CALL_H
#define MAZED_APP_LOCAL_CALL_H

#include "app/field_flags.h"
#include "app/nearby_files.h"

/* It borrows all that it points to. */
typedef struct {
    OperationKind operation;
    RequestLimits limits;
    const FieldValues *fields;
    const Buffer *agents; /* NULL, or that field as JSON, with a NUL after it */
    const Buffer *body;
    const char *body_path;  /* NULL without a body */
    const char *out_path;   /* NULL for the standard output */
    const char *media_type; /* of the answer */
    bool in_colour;
    size_t workers; /* 0 to do without a pool, on the caller's thread */
} LocalRequest;

/* Start it as {0}. */
typedef struct {
    FrontEnd front_end;
    FieldOptions options;
    NearbyFiles nearby;
    Call *call;
} LocalCall;

/* NULL when out of memory. The reply lasts until the call is freed, which it is in any case. */
const Reply *local_call_run(LocalCall *local, const LocalRequest *request);
void local_call_free(LocalCall *local);

#endif
