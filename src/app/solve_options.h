/* The flags of `mazed solve`. Most are the API's fields, and are handed on as its options. */
#ifndef MAZED_APP_SOLVE_OPTIONS_H
#define MAZED_APP_SOLVE_OPTIONS_H

#include "app/field_flags.h"

typedef enum { FORMAT_AUTO, FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG, FORMAT_PNG } SolveFormat;
typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } SolveColour;

typedef struct {
    FieldValues fields;
    const char *out; /* a path, or NULL for the standard output */
    bool json;
    uint64_t format; /* a SolveFormat */
    uint64_t colour; /* a SolveColour */
    RequestLimits limits;
} SolveOptions;

const FlagSet *solve_flags(void);

#endif
