#include "base/resident.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

uint64_t resident_bytes(void) {
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) {
        return 0;
    }
    char line[128];
    const char *second_field = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second_field ? strtoull(second_field, NULL, 10) * (uint64_t)getpagesize() : 0;
}
