/* A path for each agent. */
#ifndef MAZED_FLEET_SOLUTION_H
#define MAZED_FLEET_SOLUTION_H

#include "fleet/config_set.h"
#include "fleet/instance.h"

/* Start it as {0}. */
typedef struct {
    Vertex *vertices; /* at steps 0 to `length` */
    int32_t length;   /* the step of the last arrival */
    int32_t capacity;
} Path;

static inline Vertex path_at(const Path *path, int32_t step) {
    return path->vertices[step < path->length ? step : path->length];
}

/* These leave the path alone when out of memory. Resizing forgets the vertices. */
bool path_resize(Path *path, int32_t length);
bool path_copy(Path *path, const Path *original);

/* Start it as {0}, which is none. */
typedef struct {
    Path *paths;
    size_t count;
    int64_t cost; /* the sum of their lengths */
} Solution;

/* Gives it `count` empty paths. */
bool solution_start(Solution *solution, size_t count);

/* Replaces the solution by the configurations that lead to `last`, unless it costs no more. */
MazedStatus solution_offer(Solution *solution, const Instance *instance, const ConfigSet *configs,
                           ConfigId last);

int32_t solution_makespan(const Solution *solution);
void solution_free(Solution *solution);

#endif
