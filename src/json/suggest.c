#include "json/suggest.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"

enum { LONGEST_NAME = 24 };

/* What other pathfinders call these. */
static const struct {
    const char *word;
    const char *name;
} SYNONYMS[] = {
    {"dest", "destination"},   {"dst", "destination"},    {"end", "destination"},
    {"goal", "destination"},   {"target", "destination"}, {"to", "destination"},
    {"finish", "destination"}, {"goals", "destinations"}, {"targets", "destinations"},
    {"src", "source"},         {"start", "source"},       {"from", "source"},
    {"origin", "source"},      {"grid", "maze"},          {"matrix", "maze"},
    {"board", "maze"},         {"mat", "maze"},           {"stops", "via"},
    {"waypoints", "via"},      {"weights", "costs"},      {"walkable", "open"},
    {"obstacles", "blocked"},  {"closed", "blocked"},     {"unblocked", "edits"},
    {"timeout", "timeout_ms"}, {"algo", "algorithm"},     {"solver", "algorithm"},
    {"map_id", "map"},         {"column", "col"},
};

size_t name_index(const char *name, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count &&
           !(names[index] && *names[index] == *name && strcmp(names[index], name) == 0)) {
        index++;
    }
    return index;
}

NameList name_list(const char *const *names, size_t count) {
    NameList list = {""};
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(list.text);
        if (names[i]) {
            snprintf(list.text + size, sizeof list.text - size, "%s%s", size ? ", " : "", names[i]);
        }
    }
    return list;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits from a word to a name, ignoring case; two letters swapped count as one. */
static size_t edit_distance(const char *word, const char *name) {
    size_t rows = strnlen(word, LONGEST_NAME);
    size_t cols = strnlen(name, LONGEST_NAME);
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= cols; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                bool differs = tolower((unsigned char)word[i - 1]) != name[j - 1];
                best = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                             edits[i - 1][j - 1] + differs);
            }
            if (i > 1 && j > 1 && word[i - 1] == name[j - 2] && word[i - 2] == name[j - 1]) {
                best = least(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = best;
        }
    }
    return edits[rows][cols];
}

/* Slips of the hand spare the start of a word. Two edits there make another word, often the
 * opposite: "unblocked", "min_cost". */
static size_t slips_between(const char *word, const char *name) {
    size_t edits = edit_distance(word, name);
    return edits > 1 && strncasecmp(word, name, 2) != 0 ? SIZE_MAX : edits;
}

static const char *likely_name(const char *word, const char *const *names, const bool *is_given,
                               size_t count) {
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++) {
        word = strcasecmp(word, SYNONYMS[i].word) == 0 ? SYNONYMS[i].name : word;
    }
    const char *likely = NULL;
    size_t fewest = strlen(word) > 4 ? 3 : strlen(word) > 1 ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        size_t edits = names[i] && !is_given[i] ? slips_between(word, names[i]) : fewest;
        if (edits < fewest) {
            fewest = edits;
            likely = names[i];
        }
    }
    return likely;
}

void refuse_name(const char *name, const char *const *names, const bool *is_given, size_t count,
                 Problem *problem) {
    Excerpt shown = excerpt_of(name, strlen(name));
    const char *likely = likely_name(name, names, is_given, count);
    if (name_index(name, names, count) < count) {
        problem_set(problem, PROBLEM_UNKNOWN_FIELD, "`%s` is given twice. Keep one.", shown.text);
    } else if (likely) {
        problem_set(problem, PROBLEM_UNKNOWN_FIELD, "`%s` is not a field here. Did you mean `%s`?",
                    shown.text, likely);
    } else {
        problem_set(problem, PROBLEM_UNKNOWN_FIELD, "`%s` is not a field here. The fields are: %s.",
                    shown.text,
                    *name_list(names, count).text ? name_list(names, count).text : "none");
    }
}
