#include "app/quantity.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char PREFIXES[] = "KMGT";

/* 0 if `unit` is none that we know. */
static double bytes_per_unit(const char *unit) {
    if (!*unit || strcasecmp(unit, "B") == 0) {
        return 1;
    }
    const char *prefix = strchr(PREFIXES, toupper((unsigned char)*unit));
    const char *rest = unit + 1;
    bool decimal = strcasecmp(rest, "B") == 0;
    bool binary = !*rest || strcasecmp(rest, "i") == 0 || strcasecmp(rest, "iB") == 0;
    return prefix && (decimal || binary)
               ? pow(decimal ? 1000 : 1024, (double)(prefix - PREFIXES + 1))
               : 0;
}

bool quantity_parse(const char *text, bool is_size, uint64_t *value) {
    char *unit;
    double number = strtod(text, &unit);
    size_t digits = strspn(text, is_size ? "0123456789." : "0123456789");
    if (digits == 0 || unit != text + digits) {
        return false;
    }
    double scale = is_size ? bytes_per_unit(unit + (*unit == ' ')) : !*unit;
    *value = (uint64_t)fmin(number * scale, (double)(QUANTITY_MAX + 1));
    return scale > 0;
}

QuantityText quantity_format(uint64_t value, bool is_size) {
    char unit[] = "\0iB";
    for (const char *prefix = PREFIXES; is_size && *prefix && value && value % 1024 == 0;) {
        value /= 1024;
        unit[0] = *prefix++;
    }
    QuantityText quantity;
    snprintf(quantity.text, sizeof quantity.text, "%" PRIu64 "%s", value, unit);
    return quantity;
}
