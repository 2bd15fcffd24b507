#include "json/read.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "json/suggest.h"

Value value_member(const Value *object, const char *name) {
    const cJSON *node = cJSON_GetObjectItemCaseSensitive(object->node, name);
    return (Value){.node = cJSON_IsNull(node) ? NULL : node, .parent = object, .name = name};
}

/* Whole steps only: a name too long to fit leaves the pointer at its parent. */
static bool append_step(char *pointer, size_t room, const Value *value) {
    char index[24];
    snprintf(index, sizeof index, "%zu", value->index);
    size_t start = strlen(pointer);
    size_t size = start;
    pointer[size++] = '/';
    for (const char *at = value->name ? value->name : index; *at; at++) {
        if (size + 4 > room) {
            pointer[start] = '\0';
            return false;
        }
        if (*at == '~' || *at == '/') {
            pointer[size++] = '~';
            pointer[size++] = *at == '~' ? '0' : '1';
        } else {
            pointer[size++] = *at;
        }
    }
    pointer[size] = '\0';
    return size + 2 < room;
}

/* The next on the way down to `value`. */
static const Value *step_after(const Value *done, const Value *value) {
    while (value->parent != done) {
        value = value->parent;
    }
    return value;
}

void value_point_at(const Value *value, Problem *problem) {
    char pointer[sizeof problem->pointer] = "";
    for (const Value *done = NULL; done != value;) {
        const Value *step = step_after(done, value);
        done = append_step(pointer, sizeof pointer, step) ? step : value;
    }
    problem_point_at(problem, "%s", pointer);
}

Description describe_node(const cJSON *node) {
    Description words;
    if (cJSON_IsString(node)) {
        snprintf(words.text, sizeof words.text, "the string \"%s\"",
                 excerpt_of(node->valuestring, strlen(node->valuestring)).text);
    } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
        snprintf(words.text, sizeof words.text, "the number %.15g", node->valuedouble);
    } else if (cJSON_IsArray(node)) {
        snprintf(words.text, sizeof words.text, "an array of %d", cJSON_GetArraySize(node));
    } else {
        snprintf(words.text, sizeof words.text, "%s",
                 cJSON_IsNumber(node)   ? "a number too large to hold"
                 : cJSON_IsObject(node) ? "an object"
                 : cJSON_IsTrue(node)   ? "true"
                 : cJSON_IsFalse(node)  ? "false"
                                        : "null");
    }
    return words;
}

/* As a sentence names it: source, queries[2].via, costs["~"]. */
static Excerpt name_of(const Value *value) {
    char name[sizeof(Excerpt) * 2] = "";
    for (const Value *done = NULL; done != value;) {
        done = step_after(done, value);
        size_t used = strlen(name);
        if (!done->name) {
            snprintf(name + used, sizeof name - used, "[%zu]", done->index);
            continue;
        }
        bool is_word =
            *done->name && !done->name[strspn(done->name, "abcdefghijklmnopqrstuvwxyz_")];
        snprintf(name + used, sizeof name - used,
                 !done->parent ? "%s"
                 : is_word     ? ".%s"
                               : "[\"%s\"]",
                 done->name);
    }
    return excerpt_of(name, strlen(name));
}

void value_explain(const Value *value, const char *expected, Problem *problem) {
    problem_set(problem, PROBLEM_INVALID_FIELD, "`%s` must be %s; found %s.", name_of(value).text,
                expected, describe_node(value->node).text);
    value_point_at(value, problem);
}

bool read_boolean(const Value *value, bool *result, Problem *problem) {
    if (cJSON_IsBool(value->node)) {
        *result = cJSON_IsTrue(value->node);
        return true;
    }
    return !value->node || value_refuse(value, "true or false", problem);
}

static bool is_within(const cJSON *node, double min, double max) {
    return cJSON_IsNumber(node) && node->valuedouble >= min && node->valuedouble <= max;
}

bool read_number(const Value *value, double min, double max, double *result, Problem *problem) {
    if (!value->node) {
        return true;
    }
    if (!is_within(value->node, min, max)) {
        char expected[80];
        if (max < DBL_MAX) {
            snprintf(expected, sizeof expected, "a number from %g to %g", min, max);
        } else {
            snprintf(expected, sizeof expected,
                     min > -DBL_MAX ? "a number, %g or more" : "a number", min);
        }
        return value_refuse(value, expected, problem);
    }
    *result = value->node->valuedouble;
    return true;
}

bool read_integer(const Value *value, int64_t min, int64_t max, int64_t *result, Problem *problem) {
    const cJSON *node = value->node;
    if (!node) {
        return true;
    }
    if (!is_within(node, (double)min, (double)max) ||
        node->valuedouble != floor(node->valuedouble)) {
        char expected[80];
        bool top_matters = max < INT32_MAX || is_within(node, (double)max, DBL_MAX);
        snprintf(expected, sizeof expected,
                 top_matters ? "a whole number from %" PRId64 " to %" PRId64
                             : "a whole number, %" PRId64 " or more",
                 min, max);
        return value_refuse(value, expected, problem);
    }
    *result = (int64_t)node->valuedouble;
    return true;
}

bool read_choice(const Value *value, const char *const *names, size_t count, size_t *result,
                 Problem *problem) {
    if (!value->node) {
        return true;
    }
    size_t index =
        cJSON_IsString(value->node) ? name_index(value->node->valuestring, names, count) : count;
    if (index == count) {
        char expected[sizeof(NameList) + 8];
        snprintf(expected, sizeof expected, "one of %s", name_list(names, count).text);
        return value_refuse(value, expected, problem);
    }
    *result = index;
    return true;
}

bool read_choices(const Value *value, const char *const *names, size_t count, unsigned *result,
                  Problem *problem) {
    if (!value->node) {
        return true;
    }
    if (!cJSON_IsArray(value->node)) {
        char expected[sizeof(NameList) + 24];
        snprintf(expected, sizeof expected, "an array of any of %s", name_list(names, count).text);
        return value_refuse(value, expected, problem);
    }
    *result = 0;
    for (Value item = value_first(value); item.node; value_next(&item)) {
        size_t index = 0;
        if (!read_choice(&item, names, count, &index, problem)) {
            return false;
        }
        *result |= 1U << index;
    }
    return true;
}

bool has_member(const cJSON *node, const char *name) {
    return cJSON_IsObject(node) && cJSON_GetObjectItemCaseSensitive(node, name);
}

bool require_member_of(const Value *member, const char *form, Problem *problem) {
    return member->node ||
           value_fail(member, problem, PROBLEM_MISSING_FIELD, "`%s` needs `%s`: %s.",
                      name_of(member->parent).text, member->name, form);
}

static bool refuse_member(const Value *object, const char *name, const char *const *names,
                          size_t count, Problem *problem) {
    bool is_given[64];
    for (size_t i = 0; i < count; i++) {
        is_given[i] = names[i] && has_member(object->node, names[i]);
    }
    refuse_name(name, names, is_given, count, problem);
    value_point_at(&(Value){.parent = object, .name = name}, problem);
    return false;
}

bool check_members(const Value *object, const char *const *names, size_t count, Problem *problem) {
    uint64_t seen = 0;
    for (const cJSON *member = object->node->child; member; member = member->next) {
        size_t index = name_index(member->string, names, count);
        if (index == count || seen >> index & 1) {
            return refuse_member(object, member->string, names, count, problem);
        }
        seen |= UINT64_C(1) << index;
    }
    return true;
}

bool read_list_size(const Value *value, const char *expected, ListLimit limit, size_t *count,
                    Problem *problem) {
    if (!cJSON_IsArray(value->node)) {
        return value_refuse(value, expected, problem);
    }
    *count = (size_t)cJSON_GetArraySize(value->node);
    if (*count > limit.max) {
        return value_fail(value, problem, PROBLEM_TOO_LARGE,
                          "`%s` has %zu entries, and the limit is %" PRIu64 " (%s).",
                          name_of(value).text, *count, limit.max, limit.flag);
    }
    return true;
}
