#include "format/legend.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "mazed/grid.h"

enum { LONGEST_NUMBER = 63, EXACT_DIGITS = 15 };

static bool spells(const char *text, size_t size, const char *word) {
    return size == strlen(word) && strncasecmp(text, word, size) == 0;
}

/* strtod() alone would also take "inf", hexadecimal and leading space. */
static bool read_decimal(const char *text, size_t size, double *number) {
    if (size == 0 || size > LONGEST_NUMBER) {
        return false;
    }
    uint64_t whole = 0;
    size_t digits = 0;
    for (; digits < size && digits < EXACT_DIGITS && text[digits] >= '0' && text[digits] <= '9';
         digits++) {
        whole = 10 * whole + (uint64_t)(text[digits] - '0');
    }
    if (digits == size) {
        *number = (double)whole;
        return true;
    }
    char copy[LONGEST_NUMBER + 1];
    *(char *)mempcpy(copy, text, size) = '\0';
    if (strspn(copy, "0123456789+-.eE") != size) {
        return false;
    }
    char *end;
    *number = strtod(copy, &end);
    return end == copy + size;
}

CellValue cell_value_of_text(const char *text, size_t size) {
    if (size == 1) {
        bool is_digit = *text >= '0' && *text <= '9';
        return is_digit ? cell_value_of_number(*text - '0') : (CellValue){text, size, 0};
    }
    double number;
    if (read_decimal(text, size, &number)) {
        return cell_value_of_number(number);
    }
    if (spells(text, size, "true") || spells(text, size, "false")) {
        return cell_value_of_number(spells(text, size, "true"));
    }
    return (CellValue){text, size, 0};
}

Excerpt cell_value_text(CellValue value) {
    Excerpt number;
    snprintf(number.text, sizeof number.text, "%.15g", value.number);
    return value.text ? excerpt_of(value.text, value.size) : number;
}

static int compare_values(const void *left, const void *right) {
    const CellValue *a = left;
    const CellValue *b = right;
    if (!a->text || !b->text) {
        return a->text ? 1 : b->text ? -1 : (a->number > b->number) - (a->number < b->number);
    }
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    return memcmp(a->text, b->text, a->size);
}

static void add(Legend *legend, LegendEntry entry) {
    buffer_append(&legend->entries, &entry, sizeof entry);
}

void legend_add_open(Legend *legend, CellValue value) {
    legend->has_open = true;
    add(legend, (LegendEntry){value, 0, true});
}

void legend_add_wall(Legend *legend, CellValue value) {
    legend->has_walls = true;
    add(legend, (LegendEntry){value, -1, true});
}

void legend_add_cost(Legend *legend, CellValue value, double cost) {
    add(legend, (LegendEntry){value, cost, false});
}

/* Sorts the entries, and leaves one for each value. */
LegendStatus legend_finish(Legend *legend, CellValue *clash) {
    LegendEntry *entries = legend_entries(legend);
    size_t count = legend_entry_count(legend);
    if (legend->entries.failed || count == 0) {
        return legend->entries.failed ? LEGEND_NO_MEMORY : LEGEND_READY;
    }
    qsort(entries, count, sizeof(LegendEntry), compare_values);
    LegendEntry *last = entries;
    for (const LegendEntry *entry = entries + 1; entry < entries + count; entry++) {
        if (compare_values(last, entry) != 0) {
            *++last = *entry;
        } else if (last->cost == 0) {
            last->cost = entry->cost;
        } else if (entry->cost != 0 && entry->cost != last->cost) {
            *clash = entry->value;
            return LEGEND_TWO_COSTS;
        }
        last->is_listed |= entry->is_listed;
    }
    legend->entries.size = (size_t)(last + 1 - entries) * sizeof(LegendEntry);
    return LEGEND_READY;
}

void legend_free(Legend *legend) {
    buffer_free(&legend->entries);
}

bool legend_copy(const Legend *legend, Legend *copy) {
    *copy = *legend;
    copy->entries = (Buffer){0};
    buffer_append(&copy->entries, legend->entries.data, legend->entries.size);
    return !copy->entries.failed;
}

static void round_to_float(double *number, FloatFormat floats) {
    int exponent = 0;
    frexp(*number, &exponent);
    int last_place =
        (exponent > floats.least_exponent ? exponent : floats.least_exponent) - floats.digits;
    *number = ldexp(rint(ldexp(*number, -last_place)), last_place);
}

/* Rounding keeps the entries in order. */
bool legend_round(const Legend *legend, FloatFormat floats, Legend *rounded) {
    legend_copy(legend, rounded);
    for (size_t i = 0; i < legend_entry_count(rounded); i++) {
        round_to_float(&legend_entries(rounded)[i].value.number, floats);
    }
    double *others[] = {&rounded->min, &rounded->max, &rounded->source.value.number,
                        &rounded->destination.value.number};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        round_to_float(others[i], floats);
    }
    return !rounded->entries.failed;
}

bool legend_is_default(const Legend *legend) {
    return !legend->has_open && !legend->has_walls && !legend->values_are_costs &&
           legend->entries.size == 0;
}

const LegendEntry *legend_find(const Legend *legend, CellValue value) {
    size_t count = legend_entry_count(legend);
    return count ? bsearch(&value, legend->entries.data, count, sizeof(LegendEntry), compare_values)
                 : NULL;
}

bool legend_prices(const Legend *legend, CellValue value) {
    const LegendEntry *entry = legend_find(legend, value);
    return entry && entry->cost > 0;
}

/* Numbers sort before texts. */
bool legend_is_arithmetic(const Legend *legend) {
    bool lists_numbers = legend->entries.size > 0 && !legend_entries(legend)->value.text;
    return (legend_sorts_all(legend) || legend->values_are_costs) && !lists_numbers &&
           !legend->source.is_named && !legend->destination.is_named;
}

static bool is_end(const NamedEnd *end, CellValue value) {
    return end->is_named && compare_values(&end->value, &value) == 0;
}

CellKind legend_end_of(const Legend *legend, CellValue value) {
    return is_end(&legend->source, value)        ? CELL_SOURCE
           : is_end(&legend->destination, value) ? CELL_DESTINATION
                                                 : CELL_UNKNOWN;
}

bool legend_names(const Legend *legend, CellValue value) {
    return legend_find(legend, value) || legend_end_of(legend, value) != CELL_UNKNOWN;
}

bool cell_value_is_impassable(CellValue value) {
    static const char *const WORDS[] = {"inf",       "+inf",      "-inf",   "infinity",
                                        "+infinity", "-infinity", "np.inf", "math.inf",
                                        "∞",         "null",      "none"};
    for (size_t i = 0; value.text && value.size > 1 && i < COUNT_OF(WORDS); i++) {
        if (spells(value.text, value.size, WORDS[i])) {
            return true;
        }
    }
    return false;
}

static CellKind default_kind(CellValue value) {
    if (!value.text) {
        return value.number == 1 ? CELL_OPEN : value.number == 0 ? CELL_WALL : CELL_UNKNOWN;
    }
    if (value.size != 1) {
        return spells(value.text, value.size, "█") || cell_value_is_impassable(value)
                   ? CELL_WALL
                   : CELL_UNKNOWN;
    }
    static const char *const CHARACTERS[] = {[CELL_WALL] = "#@XTOWo+-|",
                                             [CELL_OPEN] = ". ",
                                             [CELL_SOURCE] = "Ss",
                                             [CELL_DESTINATION] = "EeFGg"};
    for (CellKind kind = CELL_WALL; kind <= CELL_DESTINATION; kind++) {
        if (*value.text && strchr(CHARACTERS[kind], *value.text)) {
            return kind;
        }
    }
    return CELL_UNKNOWN;
}

static CellMeaning plain(CellKind kind) {
    return (CellMeaning){kind, kind >= CELL_OPEN ? 1 : 0};
}

static CellMeaning own_cost(double number) {
    if (number >= MAZED_MIN_COST && number <= MAZED_MAX_COST) {
        return (CellMeaning){CELL_OPEN, number};
    }
    return plain(number <= 0 ? CELL_WALL : CELL_UNKNOWN);
}

static CellMeaning meaning_without_ends(const Legend *legend, CellValue value) {
    bool is_number = !value.text;
    if (is_number && !isfinite(value.number)) {
        return plain(CELL_UNKNOWN);
    }
    const LegendEntry *entry = legend_find(legend, value);
    if (entry && entry->cost > 0) {
        return (CellMeaning){CELL_OPEN, entry->cost};
    }
    bool listed = entry || legend_has_in_range(legend, value);
    if (listed && legend->has_walls) {
        return plain(CELL_WALL);
    }
    if (is_number && legend->values_are_costs && (listed || !legend->has_open)) {
        return own_cost(value.number);
    }
    if (listed) {
        return plain(CELL_OPEN);
    }
    CellKind kind = default_kind(value);
    if (kind >= CELL_SOURCE || cell_value_is_impassable(value)) {
        return plain(kind);
    }
    return plain(legend->has_open ? CELL_WALL : legend->has_walls ? CELL_OPEN : kind);
}

CellMeaning legend_meaning(const Legend *legend, CellValue value) {
    CellMeaning meaning = meaning_without_ends(legend, value);
    CellKind end = legend_end_of(legend, value);
    if (end != CELL_UNKNOWN) {
        return (CellMeaning){end, meaning.cost > 0 ? meaning.cost : 1};
    }
    bool is_displaced = (meaning.kind == CELL_SOURCE && legend->source.is_named) ||
                        (meaning.kind == CELL_DESTINATION && legend->destination.is_named);
    return is_displaced ? plain(CELL_OPEN) : meaning;
}

static bool is_one_character_of(CellValue value, const char *characters) {
    return value.text && value.size == 1 && *value.text && strchr(characters, *value.text);
}

static CellKind moving_ai_kind(const Legend *legend, CellValue value) {
    if (legend_sorts_all(legend)) {
        return legend->has_walls ? CELL_OPEN : CELL_WALL;
    }
    return is_one_character_of(value, MOVING_AI_OPEN)    ? CELL_OPEN
           : is_one_character_of(value, MOVING_AI_WALLS) ? CELL_WALL
                                                         : CELL_UNKNOWN;
}

CellMeaning legend_meaning_in(ValueDialect dialect, const Legend *legend, CellValue value) {
    if (dialect == DIALECT_MOVING_AI && !legend_names(legend, value)) {
        return plain(moving_ai_kind(legend, value));
    }
    if (dialect == DIALECT_OCCUPANCIES && !legend_names(legend, value) &&
        !legend_sorts_all(legend)) {
        return plain(!value.text && value.number == 0 ? CELL_OPEN : CELL_WALL);
    }
    CellMeaning meaning = legend_meaning(legend, value);
    return dialect == DIALECT_PIXELS && meaning.kind == CELL_UNKNOWN ? plain(CELL_WALL) : meaning;
}
