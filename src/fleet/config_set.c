#include "fleet/config_set.h"

#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

enum { MOST_CONFIGS = 1 << 30 };

static uint32_t hash_of(const uint32_t *words, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = (hash + words[i]) * GOLDEN_RATIO;
    }
    return (uint32_t)(hash >> 32);
}

static bool grow_slots(ConfigSet *set) {
    size_t count = set->slot_count ? 2 * set->slot_count : 256;
    uint64_t *slots = memory_zeroed(count, sizeof *slots);
    if (!slots) {
        return false;
    }
    for (size_t i = 0; i < set->slot_count; i++) {
        size_t at = set->slots[i] >> 32 & (count - 1);
        while (set->slots[i] && slots[at]) {
            at = (at + 1) & (count - 1);
        }
        slots[at] |= set->slots[i];
    }
    memory_free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    return true;
}

Config *config_set_draft(ConfigSet *set) {
    if (set->count == MOST_CONFIGS || (2 * set->count >= set->slot_count && !grow_slots(set))) {
        return NULL;
    }
    if (set->count == set->capacity) {
        size_t capacity = set->capacity + set->capacity / 2 + 32;
        uint32_t *records =
            memory_resize(set->records, capacity, (1 + set->words) * sizeof *records);
        if (!records) {
            return NULL;
        }
        set->records = records;
        set->capacity = capacity;
    }
    return config_at(set, (ConfigId)set->count);
}

ConfigId config_set_add(ConfigSet *set, bool *is_new) {
    const Vertex *key = config_at(set, (ConfigId)set->count)->vertices;
    uint64_t hash = hash_of(key, set->key_words);
    size_t at = hash & (set->slot_count - 1);
    for (; set->slots[at]; at = (at + 1) & (set->slot_count - 1)) {
        ConfigId id = (ConfigId)set->slots[at] - 1;
        if (set->slots[at] >> 32 == hash &&
            memcmp(config_at(set, id)->vertices, key, set->key_words * sizeof *key) == 0) {
            *is_new = false;
            return id;
        }
    }
    *is_new = true;
    set->slots[at] = hash << 32 | (set->count + 1);
    return (ConfigId)set->count++;
}

void config_set_free(ConfigSet *set) {
    memory_free(set->records);
    memory_free(set->slots);
}
