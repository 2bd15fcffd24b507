/* Checks a map's definition, and makes the map. One with profiles has no board, and holds a map of
 * its own for each profile. */
#include <stdio.h>

#include "base/memory.h"
#include "engine/map.h"
#include "grid/clearance.h"
#include "grid/conflicts.h"

static MazedStatus check_conflicts(const MazedGrid *grid, const MazedRules *rules,
                                   MazedReason *reason) {
    const Conflict *conflict = conflict_among(world_features(grid, rules));
    if (conflict && reason) {
        snprintf(reason->text, sizeof reason->text, "`%s` does not work together with `%s`",
                 FEATURE_NAMES[conflict->feature], FEATURE_NAMES[conflict->other]);
    }
    return conflict ? MAZED_UNSUPPORTED : MAZED_OK;
}

static MazedStatus make_unless_conflicting(const MazedMapDef *def, MazedMap **map,
                                           MazedReason *reason) {
    MazedStatus status = check_conflicts(def->grid, &def->rules, reason);
    if (status != MAZED_OK) {
        return status;
    }
    return map_make(def, map);
}

static MazedStatus new_with_profiles(const MazedGrid *values, size_t count, MazedMap **created) {
    MazedMap *map = *created = memory_zeroed(1, sizeof *map);
    if (!map || !(map->profiles = memory_zeroed(count, sizeof *map->profiles))) {
        return MAZED_NO_MEMORY;
    }
    map->profile_count = count;
    map->grid = map->vacant = map->ground = map->grounds.original = values;
    return MAZED_OK;
}

/* `def` gives the blocked and the occupied cells, and the base. */
static MazedStatus add_map(ProfileMap *profile, MazedMapDef def, MazedReason *reason) {
    def.grid = profile->relaxed ? profile->relaxed : profile->cells;
    def.rules = profile->def.rules;
    return make_unless_conflicting(&def, &profile->map, reason);
}

static MazedStatus add_profile(ProfileMap *profile, const MazedMapDef *def,
                               const MazedGrid *relaxed, MazedReason *reason) {
    const Pricing *pricing = &profile->def.pricing;
    MazedStatus status = values_translate(def->grid, pricing, def->stop, &profile->cells);
    if (status != MAZED_OK) {
        return status;
    }
    profile->cells->clearance = profile->def.clearance;
    if (relaxed) {
        profile->relaxed = mazed_grid_overlay(profile->cells);
        status = profile->relaxed
                     ? values_translate_changes(def->grid, relaxed, pricing, TRANSLATE_IF_CHEAPER,
                                                def->stop, profile->relaxed)
                     : MAZED_NO_MEMORY;
    }
    if (status != MAZED_OK) {
        return status;
    }
    return add_map(profile, *def, reason);
}

static MazedStatus vary_profile(ProfileMap *profile, const ProfileMap *base, MazedMapDef def,
                                MazedReason *reason) {
    profile->def = base->def;
    profile->cells = mazed_grid_overlay(base->cells);
    if (!profile->cells) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = values_translate_changes(def.base->grid, def.grid, &base->def.pricing,
                                                  TRANSLATE_ALL, def.stop, profile->cells);
    def.base = base->map;
    if (status != MAZED_OK) {
        return status;
    }
    return add_map(profile, def, reason);
}

static MazedStatus vary_profiles(const MazedMapDef *def, MazedMap **map, MazedReason *reason) {
    MazedStatus status = new_with_profiles(def->grid, def->base->profile_count, map);
    for (size_t i = 0; status == MAZED_OK && i < def->base->profile_count; i++) {
        status = vary_profile(&(*map)->profiles[i], &def->base->profiles[i], *def, reason);
    }
    return status;
}

static MazedStatus keep_if_made(MazedStatus status, MazedMap **map) {
    if (status != MAZED_OK) {
        mazed_map_free(*map);
        *map = NULL;
    }
    return status;
}

MazedStatus map_create_with_profiles(const MazedMapDef *def, const ProfileDef *profiles,
                                     size_t count, const MazedGrid *relaxed, MazedMap **map,
                                     MazedReason *reason) {
    MazedStatus status = new_with_profiles(def->grid, count, map);
    for (size_t i = 0; status == MAZED_OK && i < count; i++) {
        (*map)->profiles[i].def = profiles[i];
        status = add_profile(&(*map)->profiles[i], def, relaxed, reason);
    }
    return keep_if_made(status, map);
}

static double cost_in_array(const Pricing *pricing, double code) {
    const double *costs = pricing->data;
    double value;
    bool is_listed = code_to_number(code, &value) && value >= 0 && value < (double)pricing->count;
    return is_listed ? costs[(size_t)value] + 0.0 : 0; /* which makes -0 into 0 */
}

static ProfileDef profile_def_of(const MazedProfile *profile) {
    return (ProfileDef){{cost_in_array, profile->costs, profile->cost_count},
                        profile->rules,
                        clearance_normalised(profile->clearance)};
}

static MazedStatus make(const MazedMapDef *def, MazedMap **map, MazedReason *reason) {
    if (def->profile_count == 0) {
        return def->base && def->base->profiles ? vary_profiles(def, map, reason)
                                                : make_unless_conflicting(def, map, reason);
    }
    ProfileDef profiles[MAZED_MAX_PROFILES];
    for (size_t i = 0; i < def->profile_count; i++) {
        profiles[i] = profile_def_of(&def->profiles[i]);
    }
    return map_create_with_profiles(def, profiles, def->profile_count, NULL, map, reason);
}

/* Each of the next three is NULL if there is no fault. */

static const char *fault_in_rules(const MazedRules *rules) {
    if ((unsigned)rules->diagonal > MAZED_DIAGONAL_ALWAYS) {
        return "rules.diagonal is no MazedDiagonal";
    }
    if (rules->diagonal && !(rules->diagonal_cost >= 1 && rules->diagonal_cost <= 2)) {
        return "rules.diagonal_cost is not from 1 to 2";
    }
    return rules->agent_size < 0 ? "rules.agent_size is negative" : NULL;
}

static const char *fault_in_profile(const MazedProfile *profile) {
    for (size_t value = 0; value < profile->cost_count; value++) {
        if (!profile->costs ||
            (profile->costs[value] != 0 && !cost_is_valid(profile->costs[value]))) {
            return "a profile's costs are NULL, or one is out of range";
        }
    }
    if (mazed_grid_set_clearance(&(MazedGrid){0}, profile->clearance) != MAZED_OK) {
        return "a profile's clearance is out of range";
    }
    return fault_in_rules(&profile->rules);
}

static const char *fault_in(const MazedMapDef *def) {
    const MazedGrid *grid = def->grid;
    const MazedMap *base = def->base;
    if (!grid) {
        return "the definition has neither a grid nor a base";
    }
    if (base && (base->grid->rows != grid->rows || base->grid->cols != grid->cols)) {
        return "grid does not have the size of base";
    }
    if (!grid_contains_all(grid, def->blocked)) {
        return "blocked has a cell outside the grid";
    }
    if (!grid_contains_all(grid, def->occupied)) {
        return "occupied has a cell outside the grid";
    }
    if (def->profile_count > 0 && (base || !def->profiles)) {
        return base ? "a variant has the profiles of its base" : "profiles is NULL";
    }
    if (def->profile_count > MAZED_MAX_PROFILES) {
        return "there are more than MAZED_MAX_PROFILES profiles";
    }
    if (def->profile_count == 0 && !(base && base->profiles)) {
        return grid_has_values(grid) ? "the grid has values, so the map needs profiles"
                                     : fault_in_rules(&def->rules);
    }
    const char *fault = NULL;
    for (size_t i = 0; i < def->profile_count && !fault; i++) {
        fault = fault_in_profile(&def->profiles[i]);
    }
    return fault;
}

static MazedStatus check_and_make(MazedMapDef def, MazedMap **map, MazedReason *reason) {
    def.grid = def.grid || !def.base ? def.grid : def.base->grid;
    const char *fault = fault_in(&def);
    if (fault) {
        snprintf(reason->text, sizeof reason->text, "%s", fault);
        return MAZED_INVALID_ARGUMENT;
    }
    return keep_if_made(make(&def, map, reason), map);
}

MazedStatus mazed_map_create(const MazedMapDef *def, MazedMap **map, MazedReason *reason) {
    MazedReason unused;
    reason = reason ? reason : &unused;
    reason->text[0] = '\0';
    if (map) {
        *map = NULL;
    }
    MazedStatus status = def && map ? check_and_make(*def, map, reason) : MAZED_INVALID_ARGUMENT;
    if (status != MAZED_OK && !reason->text[0]) {
        snprintf(reason->text, sizeof reason->text, "%s", mazed_status_text(status));
    }
    return status;
}

MazedMapDef mazed_default_map_def(void) {
    return (MazedMapDef){.rules = mazed_default_rules()};
}

MazedMap *mazed_map_new(const MazedGrid *grid, MazedRules rules, MazedCells blocked) {
    MazedMap *map;
    mazed_map_create(&(MazedMapDef){.grid = grid, .rules = rules, .blocked = blocked}, &map, NULL);
    return map;
}
