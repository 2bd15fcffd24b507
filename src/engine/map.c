#include "engine/map.h"

#include "base/memory.h"
#include "grid/footprint.h"

/* A map whose board is `ground` with `blocked` closed and room made for a mover of `footprint`. */
static MazedMap *map_on(const MazedGrid *ground, MazedRules rules, MazedCells blocked,
                        int32_t footprint) {
    MazedMap *map = memory_alloc(1, sizeof *map);
    if (!map) {
        return NULL;
    }
    *map = (MazedMap){.grid = ground, .board = &map->own_board};
    if (blocked.count > 0 || footprint > 1) {
        map->standable = footprint_apply(ground, blocked, footprint);
        if (!map->standable) {
            memory_free(map);
            return NULL;
        }
    }
    board_init(&map->own_board, map->standable ? map->standable : ground, rules);
    return map;
}

MazedMap *mazed_map_new(const MazedGrid *grid, MazedRules rules, MazedCells blocked) {
    return map_on(grid, rules, blocked, rules.agent_size);
}

MazedMap *mazed_map_variant(const MazedMap *base, MazedRules rules, MazedCells blocked) {
    const Board *board = base->board;
    bool same_ground = blocked.count == 0 && rules.agent_size == board->rules.agent_size;
    MazedMap *map = same_ground ? map_on(board->grid, rules, blocked, 1)
                                : mazed_map_new(base->grid, rules, blocked);
    if (map) {
        map->grid = base->grid;
        map->base = base;
        map->board = same_ground && rules_equal(&rules, &board->rules) ? board : map->board;
    }
    return map;
}

void mazed_map_free(MazedMap *map) {
    if (map) {
        index_free(map->index);
        index_free(map->former_index);
        board_destroy(&map->own_board);
        mazed_grid_free(map->standable);
        memory_free(map);
    }
}

MazedStatus map_build_index(MazedMap *map, size_t memory_limit, const MazedContext *context) {
    Index *index = NULL;
    MazedStatus status = index_build(map->board, memory_limit, context, &index);
    if (status == MAZED_OK) {
        map->former_index = atomic_exchange(&map->index, index);
    }
    return status;
}

MazedStatus mazed_map_prepare(MazedMap *map, size_t memory_limit, const MazedContext *context) {
    return mazed_map_is_prepared(map) ? MAZED_OK : map_build_index(map, memory_limit, context);
}

bool mazed_map_is_prepared(const MazedMap *map) {
    return atomic_load(&map->index) != NULL;
}

size_t mazed_map_bytes(const MazedMap *map) {
    const Index *index = atomic_load(&map->index);
    const Index *former = atomic_load(&map->former_index);
    return memory_size(map) + (map->standable ? grid_bytes(map->standable) : 0) +
           board_bytes(&map->own_board) + (index ? index_bytes(index) : 0) +
           (former ? index_bytes(former) : 0);
}

/* Closing cells or growing the mover only takes moves away from the indexed board. */
static IndexTrust trust_between(const Board *indexed, const Board *board) {
    if (board == indexed) {
        return INDEX_DECIDES;
    }
    if (rules_equal(&board->rules, &indexed->rules)) {
        return INDEX_SUGGESTS;
    }
    return board->rules.agent_size >= indexed->rules.agent_size ? INDEX_RULES_OUT : INDEX_UNUSABLE;
}

IndexUse map_index_use(const MazedMap *map, MazedAlgorithm asked) {
    for (const MazedMap *owner = map; owner; owner = owner->base) {
        const Index *index = atomic_load(&owner->index);
        if (index) {
            IndexTrust trust = trust_between(owner->board, map->board);
            bool routes = asked == MAZED_AUTO && index_has_routes(index);
            return (IndexUse){index, routes || trust < INDEX_RULES_OUT ? trust : INDEX_RULES_OUT,
                              owner->board->grid == map->board->grid};
        }
    }
    return (IndexUse){.trust = INDEX_UNUSABLE};
}
