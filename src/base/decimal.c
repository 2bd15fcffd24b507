#include "base/decimal.h"

#include <math.h>
#include <stdio.h>

#include "base/cpu.h"
#include "base/double_bits.h"

char decimal_table[DECIMAL_TABLE_SIZE + 1][4];

/* It is filled at start-up, since as data it would be a twelfth of the JavaScript package. */
__attribute__((constructor)) static void fill_table(void) {
    for (int number = 0; number < DECIMAL_TABLE_SIZE; number++) {
        for (int place = 3, rest = number; place >= 0; place--, rest /= 10) {
            decimal_table[number][place] = (char)('0' + rest % 10);
        }
    }
}

enum { COST_DIGITS = 12, MOST_PLACES = 16 };

static const double POWERS_OF_TEN[MOST_PLACES] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

char *decimal_write_any_int(char *out, int64_t value) {
    if (value >= DECIMAL_TABLE_SIZE && value / DECIMAL_TABLE_SIZE < DECIMAL_TABLE_SIZE) {
        out = decimal_write_short_int(out, value / DECIMAL_TABLE_SIZE);
        return mempcpy(out, decimal_table[value % DECIMAL_TABLE_SIZE], 4);
    }
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    char digits[20];
    char *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0) {
        *out++ = '-';
    }
    return mempcpy(out, first, (size_t)(digits + sizeof digits - first));
}

/* Adding it rounds a smaller number to a whole one, which is then the low bits of the sum. */
static const double ROUNDER = 0x1p52;

/* For a cost from 1e-4 to below 1e11, whose text needs no exponent. */
static char *write_ordinary_cost(char *out, double cost) {
    int64_t whole = (int64_t)cost;
    int places = COST_DIGITS + (cost < 0.1) + (cost < 0.01) + (cost < 0.001);
    for (const double *power = POWERS_OF_TEN; cost >= *power; power++) {
        places--;
    }
    int64_t fraction =
        (int64_t)((cost - (double)whole) * POWERS_OF_TEN[places] + ROUNDER - ROUNDER);
    if (fraction == 0 || (double)fraction == POWERS_OF_TEN[places]) {
        return decimal_write_int(out, whole + (fraction != 0));
    }
    char digits[2 * MOST_PLACES] = {0};
    int64_t high = fraction / 100000000;
    int64_t low = fraction % 100000000;
    memcpy(digits, decimal_table[high / 10000], 4);
    memcpy(digits + 4, decimal_table[high % 10000], 4);
    memcpy(digits + 8, decimal_table[low / 10000], 4);
    memcpy(digits + 12, decimal_table[low % 10000], 4);
    out = decimal_write_int(out, whole);
    *out++ = '.';
    memcpy(out, digits + MOST_PLACES - places, MOST_PLACES);
    for (out += places; out[-1] == '0'; out--) {
    }
    return out;
}

char *decimal_write_cost(char *out, double cost) {
    if (cost < 1e15 && cost == (double)(int64_t)cost) {
        return decimal_write_int(out, (int64_t)cost);
    }
    if (cost >= 1e-4 && cost < POWERS_OF_TEN[COST_DIGITS - 1]) {
        return write_ordinary_cost(out, cost);
    }
    return out + snprintf(out, DECIMAL_ROOM, "%.*g", COST_DIGITS, cost);
}

enum { AT_ONCE = 32, LISTED_DIGITS = 6 };

typedef double FourNumbers __attribute__((vector_size(32)));
typedef int64_t FourMasks __attribute__((vector_size(32)));
typedef int32_t FourInts __attribute__((vector_size(16)));

/* Some costs, each parted at the point. */
typedef struct {
    double costs[AT_ONCE];
    int32_t wholes[AT_ONCE];
    int32_t slots[AT_ONCE];
    /* They tell fractions apart, as rounded. A cost that is too small or too large has 0. */
    double keys[AT_ONCE];
} PartedCosts;

/* Returns whether any is finite. */
SPECIALISED bool part_costs(PartedCosts *parts, const double *costs, double unit) {
    FourMasks finite = {0};
    for (size_t i = 0; i < AT_ONCE; i += 4) {
        FourNumbers cost;
        memcpy(&cost, costs + i, sizeof cost);
        cost *= unit;
        memcpy(parts->costs + i, &cost, sizeof cost);
        finite |= cost < INFINITY;
        cost = (FourNumbers)((FourMasks)cost & (cost < POWERS_OF_TEN[LISTED_DIGITS]));
        FourMasks scale = {0};
        uint64_t before = 0;
        UNROLL(8)
        for (int digits = 1; digits <= LISTED_DIGITS; digits++) {
            uint64_t bits = double_bits(POWERS_OF_TEN[COST_DIGITS - digits]);
            scale ^= (cost >= POWERS_OF_TEN[digits - 1]) & (int64_t)(bits ^ before);
            before = bits;
        }
        FourInts whole = __builtin_convertvector(cost, FourInts);
        FourNumbers fraction = cost - __builtin_convertvector(whole, FourNumbers);
        FourInts slot = __builtin_convertvector(fraction * (double)COST_ENDINGS, FourInts);
        FourNumbers key =
            fraction * (FourNumbers)scale + ROUNDER - ROUNDER + 2 * (FourNumbers)scale;
        memcpy(parts->wholes + i, &whole, sizeof whole);
        memcpy(parts->slots + i, &slot, sizeof slot);
        memcpy(parts->keys + i, &key, sizeof key);
    }
    return finite[0] | finite[1] | finite[2] | finite[3];
}

/* Writes a cost in full, and keeps what follows its whole part unless rounding changed that. */
static char *write_new_ending(char *out, const PartedCosts *parts, size_t i, CostEnding *ending) {
    char *point = decimal_write_int(out, parts->wholes[i]);
    char last_digit = point[-1];
    char *end = decimal_write_cost(out, parts->costs[i]);
    *end++ = ',';
    if (parts->keys[i] > 0 && point[-1] == last_digit && (*point == '.' || *point == ',')) {
        ending->key = parts->keys[i];
        ending->length = (uint8_t)(end - point);
        memcpy(ending->text, point, ending->length);
    }
    return end;
}

SPECIALISED char *write_null(char *out) {
    memcpy(out, "null,\0\0", 8); /* one store */
    return out + 5;
}

SPECIALISED char *write_costs(char *out, const double *costs, size_t count, CostWriter *writer) {
    PartedCosts parts;
    double last[AT_ONCE] = {0};
    for (size_t first = 0; first < count; first += AT_ONCE) {
        size_t some = count - first < AT_ONCE ? count - first : AT_ONCE;
        const double *from =
            some < AT_ONCE ? memcpy(last, costs + first, some * sizeof *costs) : costs + first;
        if (!part_costs(&parts, from, writer->unit)) {
            UNROLL(32)
            for (size_t i = 0; i < AT_ONCE; i++) {
                out = write_null(out);
            }
            continue;
        }
        for (size_t i = 0; i < some; i++) {
            CostEnding *ending = &writer->endings[parts.slots[i]];
            if (double_bits(parts.costs[i]) == double_bits(INFINITY)) {
                out = write_null(out);
            } else if (double_bits(ending->key) == double_bits(parts.keys[i]) && ending->length) {
                out = decimal_write_int(out, parts.wholes[i]);
                memcpy(out, ending, sizeof ending->text + sizeof ending->length);
                out += ending->length;
            } else {
                out = write_new_ending(out, &parts, i, ending);
            }
        }
    }
    return out;
}

CPU_AVX2 static char *write_costs_with_avx2(char *out, const double *costs, size_t count,
                                            CostWriter *writer) {
    return write_costs(out, costs, count, writer);
}

char *decimal_write_costs(char *out, const double *costs, size_t count, CostWriter *writer) {
    return cpu_uses_avx2() ? write_costs_with_avx2(out, costs, count, writer)
                           : write_costs(out, costs, count, writer);
}
