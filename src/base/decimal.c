#include "base/decimal.h"

#include <stdio.h>

/* clang-format off */
#define TEN(a, b, c) \
    {a, b, c, '0'}, {a, b, c, '1'}, {a, b, c, '2'}, {a, b, c, '3'}, {a, b, c, '4'}, \
    {a, b, c, '5'}, {a, b, c, '6'}, {a, b, c, '7'}, {a, b, c, '8'}, {a, b, c, '9'}
#define HUNDRED(a, b) \
    TEN(a, b, '0'), TEN(a, b, '1'), TEN(a, b, '2'), TEN(a, b, '3'), TEN(a, b, '4'), \
    TEN(a, b, '5'), TEN(a, b, '6'), TEN(a, b, '7'), TEN(a, b, '8'), TEN(a, b, '9')
#define THOUSAND(a) \
    HUNDRED(a, '0'), HUNDRED(a, '1'), HUNDRED(a, '2'), HUNDRED(a, '3'), HUNDRED(a, '4'), \
    HUNDRED(a, '5'), HUNDRED(a, '6'), HUNDRED(a, '7'), HUNDRED(a, '8'), HUNDRED(a, '9')

const char decimal_table[DECIMAL_TABLE_SIZE + 1][4] = {
    THOUSAND('0'), THOUSAND('1'), THOUSAND('2'), THOUSAND('3'), THOUSAND('4'),
    THOUSAND('5'), THOUSAND('6'), THOUSAND('7'), THOUSAND('8'), THOUSAND('9'),
};
/* clang-format on */

enum { COST_DIGITS = 12, MOST_PLACES = 16 };

static const double POWERS_OF_TEN[MOST_PLACES] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

char *decimal_write_any_int(char *out, int64_t value) {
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

/* For a cost from 1e-4 to below 1e11, whose text needs no exponent. */
static char *write_ordinary_cost(char *out, double cost) {
    int64_t whole = (int64_t)cost;
    int places = COST_DIGITS + (cost < 0.1) + (cost < 0.01) + (cost < 0.001);
    for (const double *power = POWERS_OF_TEN; cost >= *power; power++) {
        places--;
    }
    int64_t fraction = (int64_t)((cost - (double)whole) * POWERS_OF_TEN[places] + 0.5);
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
