#include "format/census.h"

#include <math.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/utf8.h"

static CountedValue spell(CellValue value) {
    CountedValue counted = {.is_number = !value.text};
    if (counted.is_number && value.number >= 0 && value.number <= INT32_MAX &&
        value.number == (int32_t)value.number) {
        char digits[DECIMAL_ROOM];
        memcpy(counted.text, digits,
               (size_t)(decimal_write_int(digits, (int32_t)value.number) - digits));
    } else if (counted.is_number) {
        snprintf(counted.text, sizeof counted.text, "%.17g", value.number);
    } else if (value.size < sizeof counted.text &&
               utf8_valid_size(value.text, value.size) == value.size) {
        memcpy(counted.text, value.text, value.size);
    }
    return counted;
}

/* Tiled's CSV export writes these as signed numbers. */
static bool is_flipped_tile(double number) {
    return fabs(number) >= 1 << 27 && number >= INT32_MIN && number <= UINT32_MAX &&
           ((uint32_t)(int64_t)number & 0x0fff0000) == 0;
}

void census_note(Census *census, CellValue value, CellKind kind) {
    census->has_floor |= kind == CELL_OPEN;
    census->has_minus_one |= value.number == -1;
    census->has_flipped_tile |= is_flipped_tile(value.number);
    if (kind == CELL_WALL && value.size == 1 && census->floor_like != '-' &&
        (*value.text == '-' || *value.text == 'O' || *value.text == 'o')) {
        census->floor_like = *value.text;
    }
}

bool census_add(Census *census, CellValue value, bool is_on_border) {
    CountedValue spelled = spell(value);
    size_t index = 0;
    while (index < census->count && strcmp(census->values[index].text, spelled.text) != 0) {
        index++;
    }
    if (index == CENSUS_MAX_VALUES) {
        census->has_more = true;
        return false;
    }
    if (index == census->count) {
        census->values[census->count++] = spelled;
    }
    census->values[index].count++;
    census->values[index].on_border += is_on_border;
    return true;
}
