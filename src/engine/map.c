#include "engine/map.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/stop.h"
#include "grid/clearance.h"
#include "grid/footprint.h"

static bool rules_are_valid(const MazedRules *rules) {
    return (unsigned)rules->diagonal <= MAZED_DIAGONAL_ALWAYS && rules->agent_size >= 0 &&
           (rules->diagonal == MAZED_DIAGONAL_NEVER ||
            (rules->diagonal_cost >= 1 && rules->diagonal_cost <= 2));
}

static MazedGrid *overlay_without(const MazedGrid *grid, MazedCells cells) {
    return grid ? footprint_apply(grid, cells, 1) : NULL;
}

/* The grid of the map's board: `ground`, less `blocked` and where the mover does not fit. Blocked
 * cells are walls to keep clear of, like any others. */
static const MazedGrid *find_standable(MazedMap *map, const MazedMap *base, const MazedGrid *ground,
                                       MazedCells blocked, int32_t agent_size,
                                       const MazedStop *stop) {
    if (blocked.count == 0 && agent_size == 1 && !grid_has_clearance(ground)) {
        return ground;
    }
    map->standable = footprint_apply(ground, blocked, agent_size);
    if (!map->standable || !grid_has_clearance(ground)) {
        return map->standable;
    }
    MazedGrid *walls = overlay_without(ground, blocked);
    MazedStatus status = MAZED_NO_MEMORY;
    if (walls && base && base->has_only_clearance && agent_size == 1) {
        status = clearance_update(base->grid, base->board->grid, walls, map->standable, stop);
    } else if (walls) {
        status = clearance_apply(walls, map->standable, stop);
    }
    map->has_only_clearance = ground == map->grid && blocked.count == 0 && agent_size == 1;
    mazed_grid_free(walls);
    return status == MAZED_OK ? map->standable : NULL;
}

/* A variant of a variant is measured against the same base, unless it has an index of its own. */
static MazedStatus compare_with_base(MazedMap *map, const MazedMap *base) {
    map->base = base->base && !mazed_map_is_prepared(base) ? base->base : base;
    const Board *board = map->base->board;
    MazedStatus status = difference_find(board->grid, map->board->grid, &map->difference);
    if (difference_is_empty(&map->difference) && rules_equal(&board->rules, &map->board->rules)) {
        map->board = board;
    }
    return status;
}

static bool has_open_cell(const MazedGrid *grid, MazedCells cells) {
    bool found = false;
    for (size_t i = 0; i < cells.count && !found; i++) {
        found = grid_cell_is_open(grid, cells.cells[i]);
    }
    return found;
}

static MazedStatus set_up(MazedMap *map, const MazedMap *base, MazedRules rules,
                          MazedChanges changes) {
    const MazedGrid *standable;
    changes.blocked.count = has_open_cell(map->grid, changes.blocked) ? changes.blocked.count : 0;
    if (changes.occupied.count > 0) {
        map->vacant = overlay_without(map->grid, changes.blocked);
        map->crowded = overlay_without(map->vacant, changes.occupied);
        standable = map->crowded ? find_standable(map, base, map->crowded, (MazedCells){0},
                                                  rules.agent_size, changes.stop)
                                 : NULL;
    } else if (base && base->grid == map->grid && !base->vacant && changes.blocked.count == 0 &&
               rules.agent_size == base->board->rules.agent_size) {
        standable = base->board->grid;
    } else {
        standable =
            find_standable(map, base, map->grid, changes.blocked, rules.agent_size, changes.stop);
    }
    if (!standable) {
        return MAZED_NO_MEMORY;
    }
    board_init(&map->own_board, standable, rules);
    map->board = &map->own_board;
    return base ? compare_with_base(map, base) : MAZED_OK;
}

MazedMap *mazed_map_changed(const MazedMap *base, MazedRules rules, MazedChanges changes) {
    const MazedGrid *grid = changes.grid || !base ? changes.grid : base->grid;
    MazedMap *map = grid ? memory_alloc(1, sizeof *map) : NULL;
    if (!map) {
        return NULL;
    }
    bool fits_base = !base || (base->is_valid && base->grid->rows == grid->rows &&
                               base->grid->cols == grid->cols);
    *map = (MazedMap){.grid = grid,
                      .is_valid = fits_base && rules_are_valid(&rules) &&
                                  grid_contains_all(grid, changes.blocked) &&
                                  grid_contains_all(grid, changes.occupied)};
    rules.agent_size += rules.agent_size == 0;
    if (map->is_valid && set_up(map, base, rules, changes) != MAZED_OK) {
        mazed_map_free(map);
        return NULL;
    }
    return map;
}

MazedMap *mazed_map_new(const MazedGrid *grid, MazedRules rules, MazedCells blocked) {
    return mazed_map_changed(NULL, rules, (MazedChanges){.grid = grid, .blocked = blocked});
}

MazedMap *mazed_map_variant(const MazedMap *base, MazedRules rules, MazedCells blocked) {
    return mazed_map_changed(base, rules, (MazedChanges){.blocked = blocked});
}

/* Opens those of the cells that are only occupied, in an overlay that is made for the first. */
static MazedStatus vacate(const MazedMap *map, MazedCells cells, MazedGrid **grid) {
    for (size_t i = 0; i < cells.count; i++) {
        Node node = grid_node(map->grid, cells.cells[i]);
        if (grid_is_open(map->vacant, node) && !grid_is_open(map->crowded, node)) {
            *grid = *grid ? *grid : mazed_grid_overlay(map->crowded);
            if (!*grid) {
                return MAZED_NO_MEMORY;
            }
            grid_set_bits(*grid, node, 1);
        }
    }
    return MAZED_OK;
}

MazedStatus map_vacate(const MazedMap *map, const MazedQuery *query, const MazedStop *stop,
                       MazedMap **own) {
    MazedCells lists[] = {{&query->source, 1}, query->via, query->destinations};
    MazedGrid *grid = NULL;
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < COUNT_OF(lists) && map->vacant && status == MAZED_OK; i++) {
        status = vacate(map, lists[i], &grid);
    }
    if (!grid) {
        return status;
    }
    *own =
        mazed_map_changed(map->base, map->board->rules, (MazedChanges){.grid = grid, .stop = stop});
    if (!*own) {
        mazed_grid_free(grid);
        return why_no_map(stop);
    }
    (*own)->crowded = grid;
    return MAZED_OK;
}

void mazed_map_free(MazedMap *map) {
    if (map) {
        index_free(map->index);
        index_free(map->former_index);
        board_destroy(&map->own_board);
        cuts_free(&map->cuts);
        difference_free(&map->difference);
        mazed_grid_free(map->standable);
        mazed_grid_free(map->crowded);
        mazed_grid_free(map->vacant);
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
    return mazed_map_is_prepared(map) ? MAZED_OK : map_build_index(map, memory_limit, context);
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
    return memory_size(map) + grid_bytes(map->standable) + grid_bytes(map->vacant) +
           grid_bytes(map->crowded) + memory_size(map->difference.nodes) +
           board_bytes(&map->own_board) + cuts_bytes(&map->cuts) +
           (index ? index_bytes(index) : 0) + (former ? index_bytes(former) : 0);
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
