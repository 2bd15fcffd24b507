#include "base/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "base/stop.h"

enum { PIECE_BYTES = 32 * 1024, EITHER_WRAPPING = 32 + MAX_WBITS };

static void *allocate(void *unused, unsigned count, unsigned size) {
    (void)unused;
    return memory_alloc(count, size);
}

static void release(void *unused, void *block) {
    (void)unused;
    memory_free(block);
}

/* Input goes in by pieces too, as a stream of empty blocks gives no output at all. */
static bool inflate_pieces(z_stream *stream, const InflateTarget *target, const Bytef *end,
                           Problem *problem) {
    char piece[PIECE_BYTES];
    for (;;) {
        stream->avail_in =
            end - stream->next_in < PIECE_BYTES ? (uInt)(end - stream->next_in) : PIECE_BYTES;
        stream->next_out = (Bytef *)piece;
        stream->avail_out = sizeof piece;
        int code = inflate(stream, Z_NO_FLUSH);
        if (code == Z_MEM_ERROR) {
            return problem_no_memory(problem);
        }
        if (code != Z_OK && code != Z_STREAM_END) {
            return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                                "%s is not whole gzip or zlib data: %s.", target->what,
                                stream->msg ? stream->msg : "it was cut short");
        }
        if (!target->take(target->taker, piece, sizeof piece - stream->avail_out, problem) ||
            !problem_check(problem, stop_check(target->stop))) {
            return false;
        }
        if (code == Z_STREAM_END) {
            if (stream->next_in == end) {
                return true;
            }
            inflateReset(stream);
        }
    }
}

bool inflate_into(const InflateTarget *target, const char *bytes, size_t size, Problem *problem) {
    z_stream stream = {.next_in = (const Bytef *)bytes, .zalloc = allocate, .zfree = release};
    if (inflateInit2(&stream, EITHER_WRAPPING) != Z_OK) {
        return problem_no_memory(problem);
    }
    bool ok = inflate_pieces(&stream, target, (const Bytef *)bytes + size, problem);
    inflateEnd(&stream);
    return ok;
}
