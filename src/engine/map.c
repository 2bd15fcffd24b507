#include "engine/map.h"

#include <limits.h>

#include "base/memory.h"
#include "grid/standable.h"

/* A pool changes behind a map that is read-only in all other ways. */
static DraftPool *shared_pool(const DraftPool *pool) {
    return (DraftPool *)pool;
}

MazedGrid *map_draft_grid(const MazedMap *map) {
    return map->ground == map->grid ? draft_take(shared_pool(&map->grounds))
                                    : mazed_grid_overlay(map->grid);
}

static bool has_index(const MazedMap *map) {
    return atomic_load(&map->index) != NULL;
}

static bool has_open_cell(const MazedGrid *grid, MazedCells cells) {
    bool found = false;
    for (size_t i = 0; i < cells.count && !found; i++) {
        found = grid_cell_is_open(grid, cells.cells[i]);
    }
    return found;
}

static void close_cells(MazedGrid *grid, MazedCells cells) {
    for (size_t i = 0; i < cells.count; i++) {
        grid_clear_bits(grid, grid_node(grid, cells.cells[i]), 1);
    }
}

/* The map's grid less two lists of cells. NULL when out of memory. */
static MazedGrid *grid_without(const MazedMap *map, const MazedMap *parent, MazedCells cells,
                               MazedCells more) {
    MazedGrid *grid = parent && parent->grid == map->grid ? map_draft_grid(parent)
                                                          : mazed_grid_overlay(map->grid);
    if (grid) {
        close_cells(grid, cells);
        close_cells(grid, more);
    }
    return grid;
}

static MazedStatus find_ground(MazedMap *map, const MazedMapDef *def) {
    map->vacant = map->grid;
    if (has_open_cell(map->grid, def->blocked)) {
        map->vacant = map->own_vacant = grid_without(map, def->base, def->blocked, (MazedCells){0});
    }
    map->ground = map->vacant;
    if (map->vacant && has_open_cell(map->vacant, def->occupied)) {
        map->ground = map->own_ground = grid_without(map, def->base, def->blocked, def->occupied);
    }
    return map->ground ? MAZED_OK : MAZED_NO_MEMORY;
}

/* Whether the parent's standable grid is a start for that of `ground`. It must not decide whether
 * the board has one cost, or the same cells would allow `bfs` as one map and not as another. */
static bool has_same_unit(const MazedMap *parent, const MazedGrid *ground, int32_t size) {
    MazedClearance now = ground->clearance;
    MazedClearance before = parent->ground->clearance;
    return parent->own_board.rules.agent_size == size && now.radius == before.radius &&
           now.distance == before.distance && now.cost == before.cost &&
           ground->wrap == parent->ground->wrap &&
           (now.distance > 1 || grid_is_uniform(ground) == grid_is_uniform(parent->ground));
}

static MazedStatus fit_unit(MazedMap *map, const MazedMap *parent, int32_t size,
                            const MazedStop *stop) {
    if (!parent || !has_same_unit(parent, map->ground, size)) {
        return standable_make(map->ground, size, stop, &map->own_standable);
    }
    Difference changes;
    MazedStatus status = difference_find(parent->ground, map->ground, &changes);
    if (status == MAZED_OK && changes.has_many) {
        status = standable_make(map->ground, size, stop, &map->own_standable);
    } else if (status == MAZED_OK) {
        status = standable_update(map->ground, size, shared_pool(&parent->standables),
                                  changes.nodes, changes.count, stop, &map->own_standable);
    }
    difference_free(&changes);
    return status;
}

/* A variant of a variant is measured against the same base, unless it has an index of its own. */
static MazedStatus compare_with_base(MazedMap *map, const MazedMap *parent) {
    static const Difference NONE;
    map->base = parent->base && !has_index(parent) ? parent->base : parent;
    const Board *board = map->base->board;
    const MazedGrid *grid = map->own_board.grid;
    MazedStatus status = is_draft_of(grid, parent->own_board.grid)
                             ? difference_extend(map->base == parent ? &NONE : &parent->difference,
                                                 board->grid, grid, &map->difference)
                             : difference_find(board->grid, grid, &map->difference);
    if (difference_is_empty(&map->difference) && rules_equal(&board->rules, &map->board->rules)) {
        map->board = board;
    }
    return status;
}

/* Completes a map that has its ground. `parent` may be NULL. */
static MazedStatus set_up_board(MazedMap *map, const MazedMap *parent, MazedRules rules,
                                const MazedStop *stop) {
    const MazedGrid *standable = map->ground;
    if (parent && parent->ground == map->ground &&
        parent->own_board.rules.agent_size == rules.agent_size) {
        standable = parent->own_board.grid;
    } else if (!unit_is_a_point(map->ground, rules.agent_size)) {
        MazedStatus status = fit_unit(map, parent, rules.agent_size, stop);
        if (status != MAZED_OK) {
            return status;
        }
        standable = map->own_standable;
    }
    map->grounds.original = map->ground;
    map->standables.original = standable;
    board_init(&map->own_board, standable, rules);
    map->board = &map->own_board;
    return parent ? compare_with_base(map, parent) : MAZED_OK;
}

MazedStatus map_make(const MazedMapDef *def, MazedMap **made) {
    MazedMap *map = *made = memory_zeroed(1, sizeof *map);
    if (!map) {
        return MAZED_NO_MEMORY;
    }
    MazedRules rules = def->rules;
    rules.agent_size += rules.agent_size == 0;
    map->grid = def->grid;
    MazedStatus status = find_ground(map, def);
    if (status != MAZED_OK) {
        return status;
    }
    return set_up_board(map, def->base, rules, def->stop);
}

void map_keep_drafts(MazedMap *map) {
    for (size_t i = 0; i < map_part_count(map); i++) {
        const MazedMap *part = map_part(map, i);
        draft_keep(part->own_vacant);
        draft_keep(part->own_ground);
        draft_keep(part->own_standable);
    }
}

const MazedMap *mazed_map_profile(const MazedMap *map, size_t profile) {
    return map && profile < map->profile_count ? map->profiles[profile].map : NULL;
}

/* Opens the cells that are only occupied under a unit at `place`. The draft is taken for the
 * first. */
static MazedStatus vacate(const MazedMap *map, MazedCell place, StopMeter *meter,
                          MazedGrid **draft) {
    const MazedGrid *ground = map->ground;
    int64_t size = map->board->rules.agent_size;
    if (place.row + size > ground->rows || place.col + size > ground->cols) {
        return MAZED_OK;
    }
    for (int32_t row = place.row; row < place.row + size; row++) {
        Node node = grid_node(ground, (MazedCell){row, place.col});
        for (Node last = node + (Node)size - 1; node <= last; node += 64) {
            uint64_t occupied =
                grid_bits(map->vacant, node) & ~grid_bits(ground, node) & bits_up_to(node, last);
            if (occupied && !*draft && !(*draft = draft_take(shared_pool(&map->grounds)))) {
                return MAZED_NO_MEMORY;
            }
            if (occupied) {
                grid_set_bits(*draft, node, occupied);
            }
        }
    }
    return stop_meter_add(meter, (uint64_t)(size * (size / 64 + 1)));
}

/* Leaves `draft` NULL if the unit changes nothing. */
static MazedStatus draft_ground(const MazedMap *map, Unit unit, const MazedStop *stop,
                                MazedGrid **draft) {
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (size_t list = 0; list < unit.place_count && map->own_ground; list++) {
        for (size_t i = 0; i < unit.places[list].cells.count && status == MAZED_OK; i++) {
            Goal place = goal_at(unit.places[list], i);
            status = goal_is_area(place) ? MAZED_OK : vacate(map, place.cell, &meter, draft);
        }
    }
    if (status != MAZED_OK || !has_open_cell(*draft ? *draft : map->ground, unit.blocked)) {
        return status;
    }
    if (!*draft && !(*draft = draft_take(shared_pool(&map->grounds)))) {
        return MAZED_NO_MEMORY;
    }
    close_cells(*draft, unit.blocked);
    return MAZED_OK;
}

MazedStatus map_for_unit(const MazedMap *map, Unit unit, const MazedStop *stop, MazedMap **own) {
    MazedGrid *ground = NULL;
    MazedStatus status = draft_ground(map, unit, stop, &ground);
    if (status == MAZED_OK && ground && !(*own = memory_zeroed(1, sizeof **own))) {
        status = MAZED_NO_MEMORY;
    }
    if (status != MAZED_OK || !ground) {
        mazed_grid_free(ground);
        return status;
    }
    (*own)->grid = map->grid;
    (*own)->ground = (*own)->vacant = (*own)->own_vacant = ground;
    return set_up_board(*own, map, map->board->rules, stop);
}

static void free_one(MazedMap *map) {
    if (map) {
        index_free(map->index);
        index_free(map->former_index);
        board_destroy(&map->own_board);
        cuts_free(&map->cuts);
        difference_free(&map->difference);
        draft_pool_free(&map->standables);
        draft_pool_free(&map->grounds);
        mazed_grid_free(map->own_standable);
        mazed_grid_free(map->own_ground);
        mazed_grid_free(map->own_vacant);
        memory_free(map->profiles);
        memory_free(map);
    }
}

void mazed_map_free(MazedMap *map) {
    for (size_t i = 0; map && i < map->profile_count; i++) {
        free_one(map->profiles[i].map);
        mazed_grid_free(map->profiles[i].relaxed);
        mazed_grid_free(map->profiles[i].cells);
    }
    free_one(map);
}

static int indexes_built(const MazedMap *map) {
    return has_index(map) + (atomic_load(&map->former_index) != NULL);
}

static int fewest_indexes(const MazedMap *map) {
    int fewest = INT_MAX;
    for (size_t part = 0; part < map_part_count(map); part++) {
        int built = indexes_built(map_part(map, part));
        fewest = built < fewest ? built : fewest;
    }
    return fewest;
}

/* Each part gets what its smallest index takes, and an equal share of what the others have left. A
 * call that follows a failed one goes on where that stopped. */
static MazedStatus build_indexes(MazedMap *map, size_t spare_bytes, const MazedContext *context) {
    int round = fewest_indexes(map);
    size_t count = map_part_count(map);
    for (size_t i = 0; i < count; i++) {
        MazedMap *part = map_part(map, i);
        size_t least = index_least_bytes(part->board);
        if (indexes_built(part) == round) {
            Index *index = NULL;
            size_t limit = least + spare_bytes / (count - i);
            MazedStatus status = index_build(part->board, limit, context, &index);
            if (status != MAZED_OK) {
                return status;
            }
            part->former_index = atomic_exchange(&part->index, index);
        }
        size_t taken = index_bytes(part->index) - least;
        spare_bytes -= taken < spare_bytes ? taken : spare_bytes;
    }
    return MAZED_OK;
}

static size_t least_index_bytes(const MazedMap *map) {
    size_t bytes = 0;
    for (size_t part = 0; part < map_part_count(map); part++) {
        bytes += index_least_bytes(map_part(map, part)->board);
    }
    return bytes;
}

MazedStatus map_build_index(MazedMap *map, size_t memory_limit, const MazedContext *context) {
    size_t least = least_index_bytes(map);
    return build_indexes(map, memory_limit > least ? memory_limit - least : 0, context);
}

MazedStatus mazed_map_prepare(MazedMap *map, size_t memory_limit, const MazedContext *context) {
    if (!map || !map_can_answer(map_part(map, 0), context)) {
        return MAZED_INVALID_ARGUMENT;
    }
    if (mazed_map_is_prepared(map)) {
        return MAZED_OK;
    }
    size_t least = least_index_bytes(map);
    return least > memory_limit ? MAZED_NO_MEMORY
                                : build_indexes(map, memory_limit - least, context);
}

bool mazed_map_is_prepared(const MazedMap *map) {
    return map && fewest_indexes(map) > 0;
}

static size_t bytes_of_one(const MazedMap *map) {
    const Index *index = atomic_load(&map->index);
    const Index *former = atomic_load(&map->former_index);
    return memory_size(map) + memory_size(map->profiles) + grid_bytes(map->own_standable) +
           grid_bytes(map->own_vacant) + grid_bytes(map->own_ground) + map->grounds.spare_bytes +
           map->standables.spare_bytes + memory_size(map->difference.nodes) +
           board_bytes(&map->own_board) + cuts_bytes(&map->cuts) +
           (index ? index_bytes(index) : 0) + (former ? index_bytes(former) : 0);
}

size_t mazed_map_bytes(const MazedMap *map) {
    size_t bytes = map ? bytes_of_one(map) : 0;
    for (size_t i = 0; map && i < map->profile_count; i++) {
        const ProfileMap *profile = &map->profiles[i];
        bytes +=
            bytes_of_one(profile->map) + grid_bytes(profile->cells) + grid_bytes(profile->relaxed);
    }
    return bytes;
}

IndexUse map_index_use(const MazedMap *map, MazedAlgorithm asked) {
    static const Difference NONE;
    const MazedMap *owner = map->base && !has_index(map) ? map->base : map;
    IndexUse use = {.index = atomic_load(&owner->index),
                    .difference = owner == map ? &NONE : &map->difference};
    if (!use.index || use.difference->adds_moves) {
        return (IndexUse){.trust = INDEX_NO_ROUTES};
    }
    use.rules_out = !use.difference->opens;
    use.knows_reach =
        difference_keeps_moves(use.difference) && board_is(map->board, BOARD_REVERSIBLE);
    if (asked == MAZED_AUTO && index_has_routes(use.index) &&
        rules_equal(&map->board->rules, &owner->board->rules)) {
        use.trust = map->board == owner->board ? INDEX_DECIDES : INDEX_REPAIRS;
    }
    return use;
}
