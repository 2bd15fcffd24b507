/* Looking a name up among those allowed, and guessing what a wrong one meant. In every list here
 * a NULL entry is skipped. */
#ifndef MAZED_JSON_SUGGEST_H
#define MAZED_JSON_SUGGEST_H

#include "base/problem.h"

/* `count` if it is not there. */
size_t name_index(const char *name, const char *const *names, size_t count);

typedef struct {
    char text[680];
} NameList;

/* The names with commas between them. */
NameList name_list(const char *const *names, size_t count);

/* unknown_field, for a name that is not allowed, or that is and came twice. It never suggests a
 * name that `is_given` already. */
void refuse_name(const char *name, const char *const *names, const bool *is_given, size_t count,
                 Problem *problem);

#endif
