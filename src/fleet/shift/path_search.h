/* The cheapest path through the window for one agent, which may displace others at a price. */
#ifndef MAZED_FLEET_SHIFT_PATH_SEARCH_H
#define MAZED_FLEET_SHIFT_PATH_SEARCH_H

#include "base/random.h"
#include "fleet/shift/window.h"

enum { MOST_PATH_COST = 4095, ALWAYS_LOCKED = UINT8_MAX };

/* A strip of the map: the cells whose row, or column, is from `first` to `first + size - 1`. */
typedef struct {
    bool is_of_rows;
    uint32_t first;
    uint32_t size;
} Strip;

static inline uint32_t strip_coordinate(const Roadmap *roadmap, bool is_of_rows, Pose pose) {
    const MazedCell *cell = &roadmap->cells[pose_place(roadmap, pose)];
    return (uint32_t)(is_of_rows ? cell->row : cell->col);
}

static inline bool strip_has(Strip strip, const Roadmap *roadmap, Pose pose) {
    return strip_coordinate(roadmap, strip.is_of_rows, pose) - strip.first < strip.size;
}

/* For one thread. It touches the window and the two shared arrays only within its strip. */
typedef struct {
    const Window *window;
    uint8_t *locked_until; /* shared, by agent: up to this step it cannot be displaced */
    uint64_t *closed;      /* shared, by pose: a bit for each step; all zeros between searches */
    Strip strip;
    Rng rng;
    uint64_t work; /* grows by one for each node that is expanded */
    struct PathNode *nodes;
    size_t capacity;
    uint16_t heads[MOST_PATH_COST + 1]; /* of the queue's lists, by cost; zeros between searches */
} PathSearch;

/* Takes the first three members as set. Free it, after a failure too. */
bool path_search_init(PathSearch *search);
void path_search_free(PathSearch *search);

typedef struct {
    Agent agent;      /* its steps after the fixed ones are not among the window's occupants */
    uint32_t bound;   /* on the cost with the penalties. MOST_PATH_COST is no bound */
    uint32_t penalty; /* for each agent that it displaces */
    unsigned most_displaced;
    bool ignores_delay; /* only penalties count, and chance picks among the paths that tie */
    bool may_lose_goal; /* it may take one-way moves after which its goal cannot be reached */
} PathQuery;

/* Fills all of `path`, and gives its cost without the penalties. Returns false if there is none. */
bool path_search_run(PathSearch *search, PathQuery query, Pose *path, uint32_t *cost);

#endif
