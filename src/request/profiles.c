#include "request/profiles.h"

#include <stdlib.h>

#include "base/array.h"
#include "request/legend_read.h"
#include "request/world_read.h"

#define PROFILES_FORM "an object such as {\"boat\": {\"open\": [\"~\"]}, \"walker\": {}}"

static const char *const MEMBERS[] = {"open",          "walls",      "costs",  "diagonal",
                                      "diagonal_cost", "agent_size", "radius", "clearance"};

static int by_name(const void *a, const void *b) {
    return strcmp(((const Value *)a)->name, ((const Value *)b)->name);
}

/* Lists the members of `profiles` by name, so that their order does not change a map's id. */
static bool list_profiles(const Value *field, Value items[MAZED_MAX_PROFILES], size_t *count,
                          Problem *problem) {
    if (!cJSON_IsObject(field->node) || !field->node->child) {
        return value_refuse(field, PROFILES_FORM, problem);
    }
    *count = 0;
    for (const cJSON *node = field->node->child; node; node = node->next) {
        Value item = {.node = node, .parent = field, .name = node->string};
        if (*count == MAZED_MAX_PROFILES) {
            return value_fail(field, problem, PROBLEM_TOO_LARGE,
                              "A map may have %d profiles. Other kinds of unit can give their own "
                              "`costs` with each question.",
                              MAZED_MAX_PROFILES);
        }
        if (!name_is_valid(item.name)) {
            return value_fail(&item, problem, PROBLEM_INVALID_FIELD,
                              "A profile's name has 1 to %d characters from A-Z a-z 0-9 . _ -",
                              NAME_MAX_LENGTH);
        }
        if (!cJSON_IsObject(node)) {
            return value_refuse(&item, "an object such as {\"open\": [\"~\"]}", problem);
        }
        if (!check_members(&item, MEMBERS, COUNT_OF(MEMBERS), problem)) {
            return false;
        }
        items[(*count)++] = item;
    }
    qsort(items, *count, sizeof *items, by_name);
    for (size_t i = 1; i < *count; i++) {
        if (by_name(&items[i - 1], &items[i]) == 0) {
            return value_fail(&items[i], problem, PROBLEM_INVALID_FIELD,
                              "The profile \"%s\" is given twice. Keep one.", items[i].name);
        }
    }
    return true;
}

static bool keep_legend(Call *call, Profiles *profiles, Legend *legend) {
    MazedStatus status = profiles_keep_legend(profiles, legend);
    if (status == MAZED_UNSUPPORTED) {
        return value_fail(&call->fields[FIELD_PROFILES], call->problem, PROBLEM_TOO_LARGE,
                          "The profiles may name %d different texts.", VALUE_TABLE_MOST_TEXTS);
    }
    return problem_check(call->problem, status);
}

static bool read_inheriting_legend(Call *call, const Profiles *profiles, LegendFields fields,
                                   Legend *legend) {
    return read_legend_fields(fields, call_list_limit(call), legend, call->problem) &&
           (profiles_inherit(profiles, fields.costs.node != NULL, legend) ||
            problem_no_memory(call->problem));
}

bool read_profile_legends(Call *call, const Legend *common, Profiles **profiles) {
    Value items[MAZED_MAX_PROFILES];
    size_t count = 0;
    if (!list_profiles(&call->fields[FIELD_PROFILES], items, &count, call->problem)) {
        return false;
    }
    Profiles *made = *profiles = profiles_new(count);
    if (!made || !legend_copy(common, &made->common)) {
        return problem_no_memory(call->problem);
    }
    bool ok = keep_legend(call, made, &made->common);
    for (size_t i = 0; i < count && ok; i++) {
        Profile *profile = &made->each[i];
        LegendFields fields = {value_member(&items[i], "open"), value_member(&items[i], "walls"),
                               value_member(&items[i], "costs")};
        memcpy(profile->name, items[i].name, strlen(items[i].name));
        ok = read_inheriting_legend(call, made, fields, &profile->legend) &&
             keep_legend(call, made, &profile->legend);
    }
    return ok;
}

/* Each member has the range of the field that it stands for. */
static bool read_rules(const Value *item, MazedRules *rules, Problem *problem) {
    const FieldSpec *names = &FIELDS[FIELD_DIAGONAL];
    const FieldSpec *costs = &FIELDS[FIELD_DIAGONAL_COST];
    const FieldSpec *sizes = &FIELDS[FIELD_AGENT_SIZE];
    Value diagonal = value_member(item, names->name);
    Value cost = value_member(item, costs->name);
    Value size = value_member(item, sizes->name);
    size_t rule = rules->diagonal;
    int64_t agent_size = rules->agent_size;
    bool ok = read_choice(&diagonal, names->choices, names->choice_count, &rule, problem) &&
              read_number(&cost, costs->min, costs->max, &rules->diagonal_cost, problem) &&
              read_integer(&size, (int64_t)sizes->min, (int64_t)sizes->max, &agent_size, problem);
    rules->diagonal = (MazedDiagonal)rule;
    rules->agent_size = (int32_t)agent_size;
    return ok;
}

bool read_profile_rules(Call *call) {
    RequestMap *map = &call->map;
    Profiles *profiles = (Profiles *)map->own_maze.profiles;
    for (Profile *profile = profiles->each; profile < profiles->each + profiles->count; profile++) {
        Value item = value_member(&call->fields[FIELD_PROFILES], profile->name);
        Value radius = value_member(&item, "radius");
        Value clearance = value_member(&item, "clearance");
        profile->rules = map->rules;
        profile->clearance = map->own_maze.grid->clearance;
        if (!read_rules(&item, &profile->rules, call->problem) ||
            !read_clearance(call, &radius, &clearance, &profile->clearance)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    char text[300];
} NameList;

static NameList list_names(const Profiles *profiles) {
    NameList list = {""};
    char *end = list.text;
    for (size_t i = 0; i < profiles->count; i++) {
        const char *name = profiles->each[i].name;
        bool fits = end + strlen(name) + sizeof ", , ..." <= list.text + sizeof list.text;
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), fits ? name : "...");
        if (!fits) {
            break;
        }
    }
    return list;
}

bool read_profile_name(Call *call, const Value *name, const Profile **profile) {
    const Profiles *profiles = profiles_of(call->map.maze);
    if (!name->node) {
        return true;
    }
    const char *text = cJSON_GetStringValue(name->node);
    if (!text) {
        return value_refuse(name, "the name of one of the map's profiles", call->problem);
    }
    if (!profiles) {
        return value_fail(name, call->problem, PROBLEM_INVALID_FIELD,
                          "This map has no profiles. Give `profiles` with its maze.");
    }
    *profile = profiles_find(profiles, text);
    return *profile || value_fail(name, call->problem, PROBLEM_INVALID_FIELD,
                                  "There is no profile \"%s\". The map has: %s.",
                                  excerpt_of(text, strlen(text)).text, list_names(profiles).text);
}

static bool translate_all(Call *call, const Profile *profile, RequestMap *map) {
    ProfileDef def = profile_def(profile);
    map->base = NULL;
    map->rules = profile->rules;
    if (!problem_check(call->problem, values_translate(map->values->grid, &def.pricing, &call->stop,
                                                       &map->profile_grid))) {
        return false;
    }
    map->profile_grid->clearance = profile->clearance;
    return true;
}

/* Beside `profiles`, these fields are the common legend already, and inheriting them changes
 * nothing. */
static bool select_own_legend(Call *call, const Value *absent, RequestMap *map) {
    const Profiles *profiles = profiles_of(map->values);
    if (!field_with_trait(call->fields, GIVES_MEANINGS)) {
        return value_fail(absent, call->problem, PROBLEM_MISSING_FIELD,
                          "This map has profiles, so name one in `profile`: %s. Or give the "
                          "question its own `open`, `walls` or `costs`.",
                          list_names(profiles).text);
    }
    Profile own = {
        .rules = map->common_rules, .clearance = map->values->grid->clearance, .owner = profiles};
    bool ok = read_inheriting_legend(call, profiles, legend_fields_of(call->fields), &own.legend) &&
              translate_all(call, &own, map);
    legend_free(&own.legend);
    return ok;
}

/* The request's changes are in its values. What it says of the unit overrides the profile. */
static bool select_kept(Call *call, const Profile *profile, RequestMap *map) {
    map->base = mazed_map_profile(map->kept.map, (size_t)(profile - profile->owner->each));
    map->rules = profile->rules;
    read_request_rules(call, &map->rules);
    if (map->values == map->kept.maze) {
        return true;
    }
    MazedGrid *grid = map->profile_grid = map_draft_grid(map->base);
    ProfileDef def = profile_def(profile);
    return (grid || problem_no_memory(call->problem)) &&
           problem_check(call->problem, values_translate_changes(
                                            map->kept.maze->grid, map->values->grid, &def.pricing,
                                            TRANSLATE_ALL, &call->stop, grid)) &&
           read_clearance(call, &call->fields[FIELD_RADIUS], &call->fields[FIELD_CLEARANCE],
                          &grid->clearance);
}

bool select_profile(Call *call, const Profile *profile, const Value *absent, RequestMap *map) {
    bool ok = !profile         ? select_own_legend(call, absent, map)
              : map->kept.maze ? select_kept(call, profile, map)
                               : translate_all(call, profile, map);
    if (!ok) {
        return false;
    }
    map->profile_maze = *map->values;
    map->profile_maze.grid = map->profile_grid ? map->profile_grid : (MazedGrid *)map->base->grid;
    map->maze = &map->profile_maze;
    map->coordinates.grid = map->maze->grid;
    return true;
}
