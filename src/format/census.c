#include "format/census.h"

#include <stdio.h>
#include <unistr.h>

#include "base/decimal.h"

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
               !u8_check((const uint8_t *)value.text, value.size)) {
        memcpy(counted.text, value.text, value.size);
    }
    return counted;
}

void census_note(Census *census, CellValue value, CellKind kind) {
    census->has_floor |= kind == CELL_OPEN;
    census->has_source |= kind == CELL_SOURCE;
    census->has_destination |= kind == CELL_DESTINATION;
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
