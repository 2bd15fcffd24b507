#include "format/json/cell_objects.h"

#include <stdio.h>
#include <strings.h>

#include "base/array.h"

/* The usual names of the sides, clockwise from the top, in any case. */
static const char *const NAMINGS[][MASK_BITS] = {
    {"north", "east", "south", "west"},
    {"top", "right", "bottom", "left"},
    {"up", "right", "down", "left"},
    {"n", "e", "s", "w"},
    {"u", "r", "d", "l"},
    {"t", "r", "b", "l"},
};

bool read_side_keys(const Value *field, MaskSides *sides, Problem *problem) {
    static const Direction CLOCKWISE[MASK_BITS] = {UP, RIGHT, DOWN, LEFT};
    size_t count = cJSON_IsArray(field->node) ? (size_t)cJSON_GetArraySize(field->node) : 0;
    if (count != 1 && count != MASK_BITS) {
        return value_refuse(field,
                            "the members for the sides U, R, D and L, such as [\"north\", "
                            "\"east\", \"south\", \"west\"], or one that lists all four",
                            problem);
    }
    for (Value item = value_first(field); item.node; value_next(&item)) {
        if (!cJSON_IsString(item.node)) {
            return value_refuse(&item, "a member's name", problem);
        }
        sides->keys[item.index] = item.node->valuestring;
    }
    sides->key_count = count;
    memcpy(sides->of_bit, CLOCKWISE, sizeof CLOCKWISE);
    return true;
}

static bool is_flag(const cJSON *node) {
    return cJSON_IsBool(node) ||
           (cJSON_IsNumber(node) && (node->valuedouble == 0 || node->valuedouble == 1));
}

static bool is_set(const cJSON *flag) {
    return cJSON_IsTrue(flag) || flag->valuedouble == 1;
}

/* "north", and also "northWall" or "wall_north". */
static bool names_side(const char *member, const char *side) {
    char spelled[3][16];
    snprintf(spelled[0], sizeof spelled[0], "%swall", side);
    snprintf(spelled[1], sizeof spelled[1], "%s_wall", side);
    snprintf(spelled[2], sizeof spelled[2], "wall_%s", side);
    return !strcasecmp(member, side) || !strcasecmp(member, spelled[0]) ||
           !strcasecmp(member, spelled[1]) || !strcasecmp(member, spelled[2]) ||
           (!strncasecmp(member, "wall", 4) && !strcasecmp(member + 4, side));
}

/* Finds four flags in a list, or in an object under their usual names. */
static bool find_flags(const cJSON *holder, const cJSON *flags[MASK_BITS]) {
    if (cJSON_IsArray(holder)) {
        const cJSON *item = holder->child;
        size_t count = 0;
        for (; count < MASK_BITS && is_flag(item); item = item->next) {
            flags[count++] = item;
        }
        return count == MASK_BITS && !item;
    }
    for (size_t naming = 0; cJSON_IsObject(holder) && naming < COUNT_OF(NAMINGS); naming++) {
        size_t count = 0;
        for (const cJSON *member = holder->child; member && count < MASK_BITS;) {
            bool fits = is_flag(member) && names_side(member->string, NAMINGS[naming][count]);
            flags[count] = member;
            count += fits;
            member = fits ? holder->child : member->next;
        }
        if (count == MASK_BITS) {
            return true;
        }
    }
    return false;
}

static bool refuse_member(const cJSON *member, const char *key, const char *place,
                          const char *expected, Problem *problem) {
    return problem_fail(problem, PROBLEM_BAD_CELL,
                        "In the cell at %s, \"%s\" is %s. It must be %s.", place,
                        excerpt_of(key, strlen(key)).text,
                        member ? describe_node(member).text : "missing", expected);
}

bool cell_object_mask(const cJSON *cell, const MaskSides *sides, const char *place, int *mask,
                      Problem *problem) {
    const cJSON *flags[MASK_BITS] = {0};
    for (size_t i = 0; i < sides->key_count; i++) {
        const char *key = sides->keys[i];
        const cJSON *member = flags[i] = cJSON_GetObjectItemCaseSensitive(cell, key);
        if (sides->key_count == 1 && !find_flags(member, flags)) {
            return refuse_member(member, key, place, "four of true or false, for U, R, D and L",
                                 problem);
        }
        if (!is_flag(flags[i])) {
            return refuse_member(member, key, place, "true or false", problem);
        }
    }
    *mask = 0;
    for (int bit = 0; bit < MASK_BITS; bit++) {
        *mask |= (flags[bit] && is_set(flags[bit])) << bit;
    }
    return true;
}

/* A name that an option can hold as it is. */
static bool is_plain_name(const char *name) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return *name && strlen(name) < 32 && !name[strspn(name, LETTERS)];
}

bool refuse_cell_object(const cJSON *cell, const char *place, Problem *problem) {
    const cJSON *flags[MASK_BITS];
    char keys[80] = "";
    if (find_flags(cell, flags)) {
        snprintf(keys, sizeof keys, "%s,%s,%s,%s", flags[0]->string, flags[1]->string,
                 flags[2]->string, flags[3]->string);
    }
    for (const cJSON *member = cell->child; member && !*keys; member = member->next) {
        if (is_plain_name(member->string) && find_flags(member, flags)) {
            snprintf(keys, sizeof keys, "%s", member->string);
        }
    }
    if (!*keys) {
        return problem_fail(problem, PROBLEM_BAD_CELL,
                            "The cell at %s is an object. Name its members for the sides U, R, D "
                            "and L in `wall_keys`, or in `passage_keys` if true is a way out.",
                            place);
    }
    /* The first cell is the top left one, where a maze has a wall above or to the left. */
    bool are_walls = is_set(flags[0]) || is_set(flags[3]);
    if (are_walls) {
        return problem_fail(problem, PROBLEM_BAD_CELL,
                            "The cell at %s is an object. If true is a wall, set `wall_keys=%s`; "
                            "if it is a way out, "
                            "give those names in `passage_keys`.",
                            place, keys);
    }
    return problem_fail(problem, PROBLEM_BAD_CELL,
                        "The cell at %s is an object. If true is a way out, set `passage_keys=%s`; "
                        "if it is a wall, "
                        "give those names in `wall_keys`.",
                        place, keys);
}
