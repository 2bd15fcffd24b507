#include "engine/map.h"

#include <stdio.h>

#include "base/memory.h"
#include "grid/conflicts.h"
#include "grid/standable.h"

/* A pool changes behind a map that is read-only in all other ways. */
static DraftPool *shared_pool(const DraftPool *pool) {
    return (DraftPool *)pool;
}

MazedGrid *map_draft_grid(const MazedMap *map) {
    return map->ground == map->grid ? draft_take(shared_pool(&map->grounds))
                                    : mazed_grid_overlay(map->grid);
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
    map->base = parent->base && !mazed_map_is_prepared(parent) ? parent->base : parent;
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

MazedMapDef mazed_default_map_def(void) {
    return (MazedMapDef){.rules = mazed_default_rules()};
}

/* NULL if there is none. */
static const char *fault_of(const MazedMapDef *def, const MazedGrid *grid) {
    const MazedRules *rules = &def->rules;
    if (!grid) {
        return "the definition has neither a grid nor a base";
    }
    if (def->base && (def->base->grid->rows != grid->rows || def->base->grid->cols != grid->cols)) {
        return "grid does not have the size of base";
    }
    if ((unsigned)rules->diagonal > MAZED_DIAGONAL_ALWAYS) {
        return "rules.diagonal is no MazedDiagonal";
    }
    if (rules->diagonal && !(rules->diagonal_cost >= 1 && rules->diagonal_cost <= 2)) {
        return "rules.diagonal_cost is not from 1 to 2";
    }
    if (rules->agent_size < 0) {
        return "rules.agent_size is negative";
    }
    if (!grid_contains_all(grid, def->blocked)) {
        return "blocked has a cell outside the grid";
    }
    return grid_contains_all(grid, def->occupied) ? NULL : "occupied has a cell outside the grid";
}

static MazedStatus check_definition(const MazedMapDef *def, const MazedGrid *grid,
                                    MazedReason *reason) {
    const char *fault = fault_of(def, grid);
    if (fault) {
        snprintf(reason->text, sizeof reason->text, "%s", fault);
        return MAZED_INVALID_ARGUMENT;
    }
    const Conflict *conflict = conflict_among(world_features(grid, &def->rules));
    if (conflict) {
        snprintf(reason->text, sizeof reason->text, "%s does not work together with %s",
                 FEATURE_NAMES[conflict->feature], FEATURE_NAMES[conflict->other]);
        return MAZED_UNSUPPORTED;
    }
    return MAZED_OK;
}

static MazedStatus create(const MazedMapDef *def, MazedMap **created, MazedReason *reason) {
    const MazedGrid *grid = def->grid || !def->base ? def->grid : def->base->grid;
    MazedStatus status = check_definition(def, grid, reason);
    if (status != MAZED_OK) {
        return status;
    }
    MazedMap *map = *created = memory_zeroed(1, sizeof *map);
    if (!map) {
        return MAZED_NO_MEMORY;
    }
    MazedRules rules = def->rules;
    rules.agent_size += rules.agent_size == 0;
    map->grid = grid;
    status = find_ground(map, def);
    return status == MAZED_OK ? set_up_board(map, def->base, rules, def->stop) : status;
}

MazedStatus mazed_map_create(const MazedMapDef *def, MazedMap **map, MazedReason *reason) {
    MazedReason unused;
    reason = reason ? reason : &unused;
    reason->text[0] = '\0';
    MazedMap *created = NULL;
    MazedStatus status = def && map ? create(def, &created, reason) : MAZED_INVALID_ARGUMENT;
    if (status != MAZED_OK) {
        mazed_map_free(created);
        created = NULL;
    }
    if (status != MAZED_OK && !reason->text[0]) {
        snprintf(reason->text, sizeof reason->text, "%s", mazed_status_text(status));
    }
    if (map) {
        *map = created;
    }
    return status;
}

MazedMap *mazed_map_new(const MazedGrid *grid, MazedRules rules, MazedCells blocked) {
    MazedMap *map;
    mazed_map_create(&(MazedMapDef){.grid = grid, .rules = rules, .blocked = blocked}, &map, NULL);
    return map;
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
        for (size_t i = 0; i < unit.places[list].count && status == MAZED_OK; i++) {
            status = vacate(map, unit.places[list].cells[i], &meter, draft);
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

void mazed_map_free(MazedMap *map) {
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
    if (!map_can_answer(map, context)) {
        return MAZED_INVALID_ARGUMENT;
    }
    if (mazed_map_is_prepared(map)) {
        return MAZED_OK;
    }
    return index_least_bytes(map->board) > memory_limit
               ? MAZED_NO_MEMORY
               : map_build_index(map, memory_limit, context);
}

bool mazed_map_is_prepared(const MazedMap *map) {
    return map && atomic_load(&map->index) != NULL;
}

size_t mazed_map_bytes(const MazedMap *map) {
    if (!map) {
        return 0;
    }
    const Index *index = atomic_load(&map->index);
    const Index *former = atomic_load(&map->former_index);
    return memory_size(map) + grid_bytes(map->own_standable) + grid_bytes(map->own_vacant) +
           grid_bytes(map->own_ground) + map->grounds.spare_bytes + map->standables.spare_bytes +
           memory_size(map->difference.nodes) + board_bytes(&map->own_board) +
           cuts_bytes(&map->cuts) + (index ? index_bytes(index) : 0) +
           (former ? index_bytes(former) : 0);
}

IndexUse map_index_use(const MazedMap *map, MazedAlgorithm asked) {
    static const Difference NONE;
    const MazedMap *owner = map->base && !mazed_map_is_prepared(map) ? map->base : map;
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
