#include "format/evidence.h"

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

void evidence_note(Evidence *evidence, CellValue value, CellKind kind) {
    evidence->has_floor |= kind == CELL_OPEN;
    evidence->has_infinity |= kind == CELL_WALL && cell_value_is_impassable(value);
    evidence->has_minus_one |= value.number == -1;
    evidence->has_flipped_tile |= is_flipped_tile(value.number);
    if (kind == CELL_WALL && value.size == 1 && evidence->floor_like != '-' &&
        (*value.text == '-' || *value.text == 'O' || *value.text == 'o')) {
        evidence->floor_like = *value.text;
    }
}

bool histogram_add(Histogram *histogram, CellValue value, bool is_on_border) {
    CountedValue spelled = spell(value);
    size_t index = 0;
    while (index < histogram->count && strcmp(histogram->values[index].text, spelled.text) != 0) {
        index++;
    }
    if (index == HISTOGRAM_MOST_VALUES) {
        histogram->has_more = true;
        return false;
    }
    if (index == histogram->count) {
        histogram->values[histogram->count++] = spelled;
    }
    histogram->values[index].count++;
    histogram->values[index].on_border += is_on_border;
    return true;
}
