#include "base/decimal.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>

#include "base/cpu.h"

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

/* Eight digits, the first in the lowest byte. */
SPECIALISED uint64_t eight_digits(uint32_t value) {
    uint32_t high;
    uint32_t low;
    memcpy(&high, decimal_table[value / DECIMAL_TABLE_SIZE], sizeof high);
    memcpy(&low, decimal_table[value % DECIMAL_TABLE_SIZE], sizeof low);
    return le32toh(high) | (uint64_t)le32toh(low) << 32;
}

/* Writes the point and the digits of a fraction that is not 0, without the zeros at its end. */
SPECIALISED char *write_fraction(char *out, uint64_t fraction, int places) {
    static const uint64_t ZEROS = 0x3030303030303030;
    static const uint64_t TO_SIXTEEN_PLACES[MOST_PLACES] = {0,
                                                            1000000000000000,
                                                            100000000000000,
                                                            10000000000000,
                                                            1000000000000,
                                                            100000000000,
                                                            10000000000,
                                                            1000000000,
                                                            100000000,
                                                            10000000,
                                                            1000000,
                                                            100000,
                                                            10000,
                                                            1000,
                                                            100,
                                                            10};
    fraction *= TO_SIXTEEN_PLACES[places];
    uint64_t first = eight_digits((uint32_t)(fraction / 100000000));
    uint64_t second = eight_digits((uint32_t)(fraction % 100000000));
    uint64_t in_memory[] = {htole64(first), htole64(second)};
    *out++ = '.';
    memcpy(out, &in_memory[0], sizeof first);
    memcpy(out + sizeof first, &in_memory[1], sizeof second);
    uint64_t is_short = -(uint64_t)(second == ZEROS); /* which could not be predicted */
    uint64_t last = (second ^ ZEROS) | ((first ^ ZEROS) & is_short);
    return out + MOST_PLACES - (is_short & sizeof second) - (unsigned)__builtin_clzll(last) / 8;
}

SPECIALISED char *write_rounded(char *out, double cost, int64_t whole, int places) {
    int64_t fraction = (int64_t)((cost - (double)whole) * POWERS_OF_TEN[places] + 0.5);
    if (fraction == 0 || (double)fraction == POWERS_OF_TEN[places]) {
        return decimal_write_int(out, whole + (fraction != 0));
    }
    return write_fraction(decimal_write_int(out, whole), (uint64_t)fraction, places);
}

char *decimal_write_cost(char *out, double cost) {
    if (cost < 1e15 && cost == (double)(int64_t)cost) {
        return decimal_write_int(out, (int64_t)cost);
    }
    if (cost < 1e-4 || cost >= POWERS_OF_TEN[COST_DIGITS - 1]) { /* it may need an exponent */
        return out + snprintf(out, DECIMAL_ROOM, "%.*g", COST_DIGITS, cost);
    }
    int places = COST_DIGITS + (cost < 0.1) + (cost < 0.01) + (cost < 0.001);
    for (const double *power = POWERS_OF_TEN; cost >= *power; power++) {
        places--;
    }
    return write_rounded(out, cost, (int64_t)cost, places);
}

SPECIALISED char *write_costs(char *out, const double *costs, size_t count, double unit) {
    for (size_t i = 0; i < count; i++) {
        double cost = costs[i] * unit;
        if (cost == INFINITY) {
            out = mempcpy(out, "null", 4);
        } else if (cost < 1 || cost >= DECIMAL_TABLE_SIZE) {
            out = decimal_write_cost(out, cost);
        } else if (cost == (int)cost) {
            out = decimal_write_int(out, (int)cost);
        } else {
            int whole = (int)cost;
            int zeros = (whole < 10) + (whole < 100) + (whole < 1000);
            out = write_rounded(out, cost, whole, COST_DIGITS - 4 + zeros);
        }
        *out++ = ',';
    }
    return out;
}

CPU_AVX2 static char *write_costs_with_avx2(char *out, const double *costs, size_t count,
                                            double unit) {
    return write_costs(out, costs, count, unit);
}

char *decimal_write_costs(char *out, const double *costs, size_t count, double unit) {
    return cpu_uses_avx2() ? write_costs_with_avx2(out, costs, count, unit)
                           : write_costs(out, costs, count, unit);
}
