/* What a request says about levels and robot maps, beyond the legend. */
#ifndef MAZED_FORMAT_LEVEL_OPTIONS_H
#define MAZED_FORMAT_LEVEL_OPTIONS_H

#include "base/span.h"
#include "format/file_finder.h"

/* `file` is {0} if there is none. */
static inline bool file_finder_find(const FileFinder *finder, const char *path, Span *file,
                                    Problem *problem) {
    *file = (Span){0};
    return !finder->find || finder->find(finder->source, path, &file->at, &file->end, problem);
}

typedef struct {
    const char *field;
    bool is_given;
    const char **names;
    size_t count;
} LevelNames;

typedef enum { LAYERS, WALL_LAYERS, WALL_PROPERTIES, COST_PROPERTIES, LEVEL_LIST_COUNT } LevelList;

/* {0} is the default, but inflates nothing. */
typedef struct {
    LevelNames lists[LEVEL_LIST_COUNT];
    uint64_t max_inflated; /* bytes, of all layers together */
    FileFinder finder;
} LevelOptions;

#endif
