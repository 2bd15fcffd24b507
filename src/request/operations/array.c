#include "request/operations/array.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

#include "base/double_bits.h"
#include "base/stop.h"
#include "request/operations/picture.h"

static const char MEDIA_TYPE[] = "application/x-npy";

/* Every header fits this, and the data then starts on a multiple of 64, as the format asks. */
enum { HEADER_BYTES = 128 };

bool accepts_array(const Call *call) {
    const char *accept = call->request.accept;
    return accept &&
           accept_quality(accept, MEDIA_TYPE) > accept_quality(accept, "application/json");
}

/* Makes the reply an array of that type, and returns where its data goes. */
static char *start_array(Call *call, const char *type, size_t item_size, size_t rows, size_t cols) {
    static const char START[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - 10, 0};
    size_t bytes = HEADER_BYTES + rows * cols * item_size;
    char *header = buffer_reserve(&call->reply.body, bytes);
    if (!header) {
        problem_check(call->problem, MAZED_NO_MEMORY);
        return NULL;
    }
    call->reply.content_type = MEDIA_TYPE;
    call->reply.body.size += bytes;
    char *end = mempcpy(header, START, sizeof START);
    end += snprintf(end, HEADER_BYTES - sizeof START,
                    "{'descr': '%s', 'fortran_order': False, 'shape': (%zu, %zu), }", type, rows,
                    cols);
    memset(end, ' ', (size_t)(header + HEADER_BYTES - end));
    header[HEADER_BYTES - 1] = '\n';
    return header + HEADER_BYTES;
}

bool reply_with_costs(Call *call, const double *costs, size_t rows, size_t cols) {
    char *out = start_array(call, "<f8", sizeof *costs, rows, cols);
    double unit = call->map.coordinates.unit;
    size_t count = rows * cols;
    for (size_t first = 0; out && first < count; first += STOP_METER_WORK) {
        size_t end = count - first < STOP_METER_WORK ? count : first + STOP_METER_WORK;
        for (size_t i = first; i < end; i++) {
            uint64_t bits = htole64(double_bits(costs[i] * unit));
            out = mempcpy(out, &bits, sizeof bits);
        }
        if (!problem_check(call->problem, stop_check(&call->stop))) {
            return false;
        }
    }
    return out != NULL;
}

bool reply_with_letters(Call *call, const char *letters, size_t rows, size_t cols) {
    char *out = start_array(call, "|S1", 1, rows, cols);
    return out && memcpy(out, letters, rows * cols);
}
