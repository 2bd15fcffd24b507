/* Typed values out of cJSON nodes. Each reader refuses a wrong one with its place, what was found
 * and what is expected, and leaves the result alone if the node is absent. */
#ifndef MAZED_JSON_READ_H
#define MAZED_JSON_READ_H

#include <cJSON.h>

#include "base/problem.h"

/* A node with the way to it, which becomes a JSON Pointer only if it is refused. */
typedef struct Value {
    const cJSON *node;          /* NULL when absent or null */
    const struct Value *parent; /* NULL for a field of the request */
    const char *name;           /* NULL for an item of an array */
    size_t index;
} Value;

Value value_member(const Value *object, const char *name);

/* for (Value item = value_first(array); item.node; value_next(&item)); an item may be null. */
static inline Value value_first(const Value *array) {
    return (Value){.node = array->node->child, .parent = array};
}

static inline void value_next(Value *item) {
    item->node = item->node->next;
    item->index++;
}

void value_point_at(const Value *value, Problem *problem);

/* Sets a problem that points at the value, and is false. */
#define value_fail(value, problem, ...)                                                            \
    (problem_set(problem, __VA_ARGS__), value_point_at(value, problem), problem_failed())

/* invalid_field: "`source` must be <expected>; found <what it is>." */
void value_explain(const Value *value, const char *expected, Problem *problem);

static inline bool value_refuse(const Value *value, const char *expected, Problem *problem) {
    value_explain(value, expected, problem);
    return false;
}

/* Words for a node, such as `the number 1.5` or `an object`. */
typedef struct {
    char text[96];
} Description;

Description describe_node(const cJSON *node);

bool read_boolean(const Value *value, bool *result, Problem *problem);
bool read_number(const Value *value, double min, double max, double *result, Problem *problem);
bool read_integer(const Value *value, int64_t min, int64_t max, int64_t *result, Problem *problem);

/* Which of `count` names the value is. */
bool read_choice(const Value *value, const char *const *names, size_t count, size_t *result,
                 Problem *problem);

/* A bit for each of the names in an array of them. */
bool read_choices(const Value *value, const char *const *names, size_t count, unsigned *result,
                  Problem *problem);

/* Whether `node` is an object with a member of this name. */
bool has_member(const cJSON *node, const char *name);

/* Refuses a member that is absent, and shows the `form` of its object. */
bool require_member_of(const Value *member, const char *form, Problem *problem);

/* Refuses a member that is repeated or not among `names`, suggesting the likely one. There are at
 * most 64 names. */
bool check_members(const Value *object, const char *const *names, size_t count, Problem *problem);

typedef struct {
    uint64_t max;
    const char *flag;
} ListLimit;

/* Checks that the value is an array within the limit, and counts it. */
bool read_list_size(const Value *value, const char *expected, ListLimit limit, size_t *count,
                    Problem *problem);

#endif
