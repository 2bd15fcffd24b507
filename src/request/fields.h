/* The fields of a request, gathered from its body and its options, and decoded as the rows of
 * fields.def say. */
#ifndef MAZED_REQUEST_FIELDS_H
#define MAZED_REQUEST_FIELDS_H

#include "request/option_text.h"
#include "request/request.h"

typedef enum {
#define FIELD(id, ...) FIELD_##id,
#include "request/fields.def"
#undef FIELD
    FIELD_COUNT,
} Field;

/* What the CHOICES of `output` and `include` stand for. */
typedef enum {
    OUTPUT_PATH,
    OUTPUT_MOVES,
    OUTPUT_CORNERS,
    OUTPUT_SMOOTH,
    OUTPUT_LEGS,
    OUTPUT_MATRIX,
    OUTPUT_MAZE, /* those before it describe a route, and those after it answer a question */
    OUTPUT_ROUTE_COUNT,
    OUTPUT_CHOKEPOINTS,
    OUTPUT_VISITED,
    OUTPUT_COUNT,
} Output;

enum { SHOW_COSTS, SHOW_CELLS, SHOW_FLOW };
enum { PLAN_MOVES, PLAN_PATH, PLAN_AFTER };
enum { INCLUDE_MAZE, INCLUDE_OVERLAYS };

extern const char *const OUTPUT_NAMES[OUTPUT_COUNT];

/* The checked value of every field that is not COMPOUND, or its default. Lengths are as the request
 * wrote them. Texts last only while the request is read. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding) */
#define FIELD(id, name, type, ...) type
#define BOOLEAN(member) bool member;
#define INTEGER(member, ...) int64_t member;
#define NUMBER(member, ...) double member;
#define TEXT(member) const char *member;
#define CHOICE(member, ...) size_t member;
#define CHOICES(member, ...) unsigned member;
#define COMPOUND(syntax)
#include "request/fields.def"
#undef FIELD
#undef BOOLEAN
#undef INTEGER
#undef NUMBER
#undef TEXT
#undef CHOICE
#undef CHOICES
#undef COMPOUND
} Options;

typedef enum {
    TYPE_COMPOUND,
    TYPE_BOOLEAN,
    TYPE_INTEGER,
    TYPE_NUMBER,
    TYPE_TEXT,
    TYPE_CHOICE,
    TYPE_CHOICES,
} FieldType;

enum {
    SETTLED_WHEN_STORED = 1, /* it is refused beside `map` */
    CHANGES_GRID = 2,        /* beside `map`, it needs an overlay of the stored grid */
    FOR_LIVE_MAPS = 4,       /* it is refused unless `map` names a live map */
    TAKES_ONE_NAME = 8,      /* one of its CHOICES needs no array around it */
    GIVES_MEANINGS = 16, /* it is refused beside `map`, but in a question about one with profiles */
    DESCRIBES_UNIT = 32, /* a profile may have its own */
};

/* In the order in which a row gives them. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    const char *name;
    FieldType type;
    OptionSyntax syntax;
    size_t offset; /* of its member in Options */
    double min;
    double max;
    double preset;
    const char *const *choices;
    size_t choice_count;
    unsigned operations; /* a bit for each OperationKind */
    /* For the flag that it becomes. Without `help` it has none. */
    const char *value_name; /* NULL for a boolean. With ",..." or ";..." the flag may be repeated */
    const char *help;
    const char *default_text;
    char letter;
    const char *expected; /* what a TEXT must be, for an error */
    unsigned traits;
} FieldSpec;

extern const FieldSpec FIELDS[FIELD_COUNT];

static inline bool field_applies(Field field, OperationKind operation) {
    return FIELDS[field].operations >> operation & 1;
}

/* The first field with this trait that the request gives, or NULL. */
const Value *field_with_trait(const Value *fields, unsigned trait);

/* `body` is an object, a bare maze or NULL. Refuses a field that is unknown to the operation,
 * repeated, given in both places, or not of its type. */
bool fields_decode(const CallInput *request, const cJSON *body, JsonParser *parser,
                   Value fields[FIELD_COUNT], Options *options, Problem *problem);

#endif
