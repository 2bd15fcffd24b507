/* The API's fields as the flags of a subcommand: `agent_size` is --agent-size. They are handed on
 * as options, so one reader checks a field wherever it was given. */
#ifndef MAZED_APP_FIELD_FLAGS_H
#define MAZED_APP_FIELD_FLAGS_H

#include "app/flags.h"
#include "request/fields.h"

/* What the flags were given, by field. Start it as {0}. */
typedef struct {
    union {
        FlagList list;
        const char *text;
    } of[FIELD_COUNT];
} FieldValues;

/* Writes a flag for each field of the operation that has a `help`, and returns how many. `offset`
 * is that of the FieldValues in the subcommand's options. For the main thread only. */
size_t field_flags(OperationKind operation, size_t offset, Flag flags[FIELD_COUNT]);

/* The fields that were given. Start it as {0}, and free `text`. */
typedef struct {
    TextOption each[FIELD_COUNT];
    size_t count;
    Buffer text; /* the values */
} FieldOptions;

/* Returns false when out of memory. */
bool field_options_build(const FieldValues *values, FieldOptions *options);

/* A hint or a problem's detail, with the fields and options in it worded as flags. */
typedef struct {
    char text[2 * MESSAGE_TEXT_ROOM];
} FlagWording;

FlagWording worded_as_flags(const char *text, const MessageValues *values);

#endif
