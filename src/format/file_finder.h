/* The source of the files that a file names. No reader opens a path itself. */
#ifndef MAZED_FORMAT_FILE_FINDER_H
#define MAZED_FORMAT_FILE_FINDER_H

#include <string.h>

#include "base/problem.h"

typedef struct {
    /* Leaves `file` and `end` alone if there is none. Its bytes have a NUL after them, and outlive
     * the reading; the same file is the same bytes. May be NULL, if no file came with the map. */
    bool (*find)(void *source, const char *path, const char **file, const char **end,
                 Problem *problem);
    void *source;
    const char *advice; /* a sentence on how to supply a missing one; may be NULL */
} FileFinder;

static inline const char *file_finder_advice(const FileFinder *finder) {
    return finder->advice ? finder->advice
                          : "Send it with the map, in a form: curl -F map=@MAP -F file=@FILE.";
}

/* A map does not name its Tiled project, so this ending alone is the path that asks for it. */
#define PROJECT_ENDING ".tiled-project"

static inline bool path_is_project(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, PROJECT_ENDING) == 0;
}

/* What follows the last slash or backslash. */
static inline const char *path_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return name;
}

#endif
