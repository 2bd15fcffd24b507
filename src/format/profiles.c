#include "format/profiles.h"

#include <math.h>

#include "base/memory.h"

static void destroy(Shared *shared) {
    Profiles *profiles = (Profiles *)shared;
    for (size_t i = 0; i < profiles->count; i++) {
        legend_free(&profiles->each[i].legend);
    }
    legend_free(&profiles->common);
    legend_free(&profiles->declared);
    value_table_free(&profiles->texts);
    memory_free(profiles);
}

Profiles *profiles_new(size_t count) {
    Profiles *profiles = memory_zeroed(1, sizeof *profiles + count * sizeof *profiles->each);
    if (!profiles) {
        return NULL;
    }
    profiles->shared = (Shared){1, destroy};
    profiles->count = count;
    for (size_t i = 0; i < count; i++) {
        profiles->each[i].owner = profiles;
    }
    return profiles;
}

const Profile *profiles_find(const Profiles *profiles, const char *name) {
    for (size_t i = 0; i < profiles->count; i++) {
        if (strcmp(profiles->each[i].name, name) == 0) {
            return &profiles->each[i];
        }
    }
    return NULL;
}

/* The texts themselves are left out, since every use of a cached map asks. */
size_t profiles_bytes(const Profiles *profiles) {
    if (!profiles) {
        return 0;
    }
    size_t bytes = memory_size(profiles) + profiles->texts.texts.capacity +
                   memory_size(profiles->texts.slots) + profiles->common.entries.capacity +
                   profiles->declared.entries.capacity;
    for (size_t i = 0; i < profiles->count; i++) {
        bytes += profiles->each[i].legend.entries.capacity;
    }
    return bytes;
}

/* Legends */

MazedStatus profiles_keep_legend(Profiles *profiles, Legend *legend) {
    MazedStatus status = value_table_keep(&profiles->texts, &legend->source.value);
    if (status == MAZED_OK) {
        status = value_table_keep(&profiles->texts, &legend->destination.value);
    }
    for (size_t i = 0; i < legend_entry_count(legend) && status == MAZED_OK; i++) {
        status = value_table_keep(&profiles->texts, &legend_entries(legend)[i].value);
    }
    return status;
}

static bool round_legend(Legend *legend, FloatFormat floats) {
    if (floats.digits == 0) {
        return true;
    }
    Legend rounded;
    bool ok = legend_round(legend, floats, &rounded);
    legend_free(legend);
    *legend = rounded;
    return ok;
}

/* An inherited wall gives way to a cost of the legend's own, and the other way round. */
bool profiles_inherit(const Profiles *profiles, bool has_costs, Legend *legend) {
    const Legend *common = &profiles->common;
    if (!round_legend(legend, profiles->floats)) {
        return false;
    }
    bool has_list = legend_sorts_all(legend);
    Buffer inherited = {0};
    for (size_t i = 0; i < legend_entry_count(common); i++) {
        LegendEntry entry = legend_entries(common)[i];
        const LegendEntry *own = legend_find(legend, entry.value);
        bool is_wall = legend->has_walls && (own || legend_has_in_range(legend, entry.value));
        if (entry.cost > 0 && !has_costs && !is_wall) {
            buffer_append(&inherited, &(LegendEntry){entry.value, .cost = entry.cost},
                          sizeof entry);
        }
        if (entry.is_listed && !has_list && !own) {
            entry.cost = common->has_walls ? -1 : 0;
            buffer_append(&inherited, &entry, sizeof entry);
        }
    }
    buffer_append(&legend->entries, inherited.data, inherited.size);
    bool failed = inherited.failed;
    buffer_free(&inherited);
    if (!has_list) {
        legend->has_open = common->has_open;
        legend->has_walls = common->has_walls;
        legend->has_range = common->has_range;
        legend->min = common->min;
        legend->max = common->max;
    }
    legend->values_are_costs = has_costs ? legend->values_are_costs : common->values_are_costs;
    legend->source = common->source;
    legend->destination = common->destination;
    return !failed && legend_finish(legend, &(CellValue){0}) != LEGEND_NO_MEMORY;
}

bool profiles_set_floats(Profiles *profiles, FloatFormat floats) {
    profiles->floats = floats;
    bool ok = round_legend(&profiles->common, floats);
    for (size_t i = 0; i < profiles->count && ok; i++) {
        ok = round_legend(&profiles->each[i].legend, floats);
    }
    return ok;
}

static bool legend_covers(const Legend *legend, CellValue value) {
    return legend_find(legend, value) || legend_has_in_range(legend, value) ||
           (legend->values_are_costs && !value.text);
}

bool profiles_name(const Profiles *profiles, CellValue value) {
    bool is_named = legend_covers(&profiles->common, value);
    for (size_t i = 0; i < profiles->count && !is_named; i++) {
        is_named = legend_covers(&profiles->each[i].legend, value);
    }
    return is_named;
}

bool profiles_sort_all(const Profiles *profiles) {
    bool all = true;
    for (size_t i = 0; i < profiles->count; i++) {
        all &= legend_sorts_all(&profiles->each[i].legend);
    }
    return all;
}

bool profiles_need_values(const Profiles *profiles) {
    bool any = false;
    for (size_t i = 0; i < profiles->count; i++) {
        any |= !legend_is_default(&profiles->each[i].legend);
    }
    return any;
}

static bool is_mark(CellKind kind) {
    return kind == CELL_SOURCE || kind == CELL_DESTINATION;
}

bool profiles_reading_legend(const Profiles *profiles, Legend *legend) {
    const Legend *common = &profiles->common;
    legend_copy(common, legend);
    for (const Profile *profile = profiles->each; profile < profiles->each + profiles->count;
         profile++) {
        legend->values_are_costs |= profile->legend.values_are_costs;
        for (size_t i = 0; i < legend_entry_count(&profile->legend); i++) {
            CellValue value = legend_entries(&profile->legend)[i].value;
            CellKind kind = legend_meaning(&(Legend){0}, value).kind;
            if (!legend_find(common, value) && (kind == CELL_UNKNOWN || is_mark(kind))) {
                legend_add_cost(legend, value, 1);
            }
        }
    }
    return legend_finish(legend, &(CellValue){0}) != LEGEND_NO_MEMORY;
}

/* What values cost */

/* A mark that only other profiles name is terrain, which this one has no word for. */
static CellMeaning meaning_for(const Profile *profile, CellValue value) {
    const Legend *legend = &profile->legend;
    CellMeaning meaning = legend_meaning_in(profile->owner->dialect, legend, value);
    if (is_mark(meaning.kind) && legend_end_of(legend, value) == CELL_UNKNOWN &&
        profiles_name(profile->owner, value)) {
        return legend->has_walls ? (CellMeaning){CELL_OPEN, 1} : (CellMeaning){CELL_WALL, 0};
    }
    return meaning;
}

/* As a level's reader finds it for one legend: a declared wall stays one, and a declared cost holds
 * unless the legend gives another. */
static CellMeaning tile_meaning_for(const Profile *profile, uint32_t tile) {
    static const CellMeaning WALL = {CELL_WALL, 0};
    const Legend *legend = &profile->legend;
    CellValue value = cell_value_of_number(tile);
    const LegendEntry *declared = legend_find(&profile->owner->declared, value);
    bool is_told = legend_names(legend, value) || legend_has_in_range(legend, value) ||
                   (tile > 0 && (legend->values_are_costs || legend_sorts_all(legend)));
    if (!is_told && tile > 0 && profiles_name(profile->owner, value)) {
        return WALL;
    }
    CellMeaning told = is_told ? legend_meaning(legend, value) : (CellMeaning){CELL_OPEN, 1};
    if (!declared || (tile == 0 && is_told) || told.kind == CELL_WALL) {
        return told;
    }
    if (declared->cost < 0) {
        return is_mark(told.kind) ? told : WALL;
    }
    bool is_priced = legend->values_are_costs || legend_prices(legend, value);
    return is_priced ? told : (CellMeaning){told.kind, declared->cost};
}

/* The highest cost among the tiles, unless one is a wall and none is an end. */
static double cost_of_tiles(const Profile *profile, CellValue value) {
    if (!value.text) {
        bool is_tile = value.number >= 0 && value.number <= UINT32_MAX;
        return is_tile ? tile_meaning_for(profile, (uint32_t)value.number).cost : 0;
    }
    double cost = 0;
    bool has_wall = false;
    bool has_end = false;
    uint32_t tile = 0;
    for (size_t i = 0; i <= value.size; i++) {
        if (i < value.size && value.text[i] >= '0' && value.text[i] <= '9') {
            tile = 10 * tile + (uint32_t)(value.text[i] - '0');
            continue;
        }
        if (tile == 0 || (i < value.size && value.text[i] != '+')) {
            return 0;
        }
        CellMeaning meaning = tile_meaning_for(profile, tile);
        cost = fmax(cost, meaning.cost);
        has_wall |= meaning.cost == 0;
        has_end |= is_mark(meaning.kind);
        tile = 0;
    }
    return has_wall && !has_end ? 0 : cost;
}

static double cost_for(const Profile *profile, double code) {
    ShortText space;
    CellValue value = value_table_decode(&profile->owner->texts, code, &space);
    return profile->owner->dialect == DIALECT_TILES ? cost_of_tiles(profile, value)
                                                    : meaning_for(profile, value).cost;
}

static double price_for_profile(const Pricing *pricing, double code) {
    return cost_for(pricing->data, code);
}

ProfileDef profile_def(const Profile *profile) {
    return (ProfileDef){{price_for_profile, .data = profile}, profile->rules, profile->clearance};
}

static double price_for_any(const Pricing *pricing, double code) {
    const Profiles *profiles = pricing->data;
    bool is_open = false;
    for (size_t i = 0; i < profiles->count && !is_open; i++) {
        is_open = cost_for(&profiles->each[i], code) > 0;
    }
    return is_open;
}

MazedStatus profiles_floor(const Profiles *profiles, const MazedGrid *values, const MazedStop *stop,
                           MazedGrid **floor) {
    Pricing pricing = {price_for_any, .data = profiles};
    return profiles ? values_translate(values, &pricing, stop, floor) : MAZED_OK;
}

MazedStatus maze_make_map(const Maze *maze, MazedRules rules, const MazedGrid *relaxed,
                          const MazedStop *stop, MazedMap **map, MazedReason *reason) {
    const Profiles *profiles = profiles_of(maze);
    MazedMapDef def = {.grid = maze->grid, .rules = rules, .stop = stop};
    if (!profiles) {
        def.grid = relaxed ? relaxed : maze->grid;
        return mazed_map_create(&def, map, reason);
    }
    ProfileDef defs[MAZED_MAX_PROFILES];
    for (size_t i = 0; i < profiles->count; i++) {
        defs[i] = profile_def(&profiles->each[i]);
    }
    return map_create_with_profiles(&def, defs, profiles->count, relaxed, map, reason);
}

/* Reading values */

static CellKind kind_for_all(const Profiles *profiles, CellValue value) {
    CellKind end = legend_end_of(&profiles->common, value);
    if (end != CELL_UNKNOWN || profiles_name(profiles, value)) {
        return end != CELL_UNKNOWN ? end : CELL_OPEN;
    }
    CellKind kind = CELL_OPEN;
    for (size_t i = 0; i < profiles->count && kind != CELL_UNKNOWN; i++) {
        kind = meaning_for(&profiles->each[i], value).kind;
    }
    return kind == CELL_WALL ? CELL_OPEN : kind;
}

bool profiles_know(const Profiles *profiles, CellValue value) {
    return profiles->dialect == DIALECT_TILES || kind_for_all(profiles, value) != CELL_UNKNOWN;
}

static double code_of(Profiles *profiles, CellValue value) {
    double code = 0;
    if (profiles->failure == MAZED_OK) {
        profiles->failure = value_table_add(&profiles->texts, value, &code);
    }
    return code;
}

CellMeaning profiles_read_value(Profiles *profiles, CellValue value) {
    double code = code_of(profiles, value);
    if (code == 0) {
        return (CellMeaning){CELL_UNKNOWN, 0};
    }
    CellMeaning *recent = &profiles->recent[double_hash(code, PROFILES_RECENT_BITS)];
    if (recent->cost != code) {
        *recent = (CellMeaning){kind_for_all(profiles, value), code};
    }
    return recent->kind == CELL_UNKNOWN ? (CellMeaning){CELL_UNKNOWN, 0} : *recent;
}

double profiles_stack_tile(Profiles *profiles, double below, uint32_t tile) {
    if (below == 0) {
        return code_of_number(tile);
    }
    ShortText space;
    CellValue lower = value_table_decode(&profiles->texts, below, &space);
    Buffer text = {0};
    if (lower.text) {
        buffer_append(&text, lower.text, lower.size);
    } else {
        buffer_append_int(&text, (int64_t)lower.number);
    }
    buffer_append_char(&text, '+');
    buffer_append_int(&text, tile);
    profiles->failure = text.failed ? MAZED_NO_MEMORY : profiles->failure;
    double code = code_of(profiles, (CellValue){text.data, text.size, 0});
    buffer_free(&text);
    return code;
}
