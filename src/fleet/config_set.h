/* The configurations that a search has met. A configuration is where every agent is at one step.
 * Each is followed by some words of the search's own, of which the first may count in its key. */
#ifndef MAZED_FLEET_CONFIG_SET_H
#define MAZED_FLEET_CONFIG_SET_H

#include "fleet/graph.h"

typedef uint32_t ConfigId;

#define NO_CONFIG UINT32_MAX

typedef struct {
    ConfigId parent;
    Vertex vertices[];
} Config;

/* Start it with the first two set, and the rest zero. */
typedef struct {
    size_t key_words; /* from `vertices` on */
    size_t words;     /* the same, with those that are no part of the key */
    uint32_t *records;
    size_t count;
    size_t capacity;
    uint64_t *slots; /* open addressing: a hash above, and 1 + an id below */
    size_t slot_count;
} ConfigSet;

static inline Config *config_at(const ConfigSet *set, ConfigId id) {
    return (Config *)(set->records + id * (1 + set->words));
}

/* A place in which to write a configuration, or NULL. It may move all the others. */
Config *config_set_draft(ConfigSet *set);

/* Returns the id of the configuration that equals the draft, which is added if there was none. */
ConfigId config_set_add(ConfigSet *set, bool *is_new);

void config_set_free(ConfigSet *set);

#endif
