#include "json/screen.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "base/cpu.h"
#include "base/utf8.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

const char JSON_NUL_ESCAPE[] = "a \\u0000";

static bool is_plain(char byte) {
    return (uint8_t)byte >= ' ' && (uint8_t)byte < 0x80 && byte != '"' && byte != '\\';
}

#if CPU_CAN_BUILD_AVX2
/* Stops at the first byte that is not plain, or within 32 of the end. */
CPU_AVX2 static const char *skip_plain_avx2(const char *text, const char *end) {
    for (; end - text >= 32; text += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)text);
        __m256i special = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"')),
                                          _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\')));
        /* The comparison is signed, so it catches what is not ASCII too. */
        uint32_t found = (uint32_t)_mm256_movemask_epi8(
            _mm256_or_si256(special, _mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes)));
        if (found) {
            return text + _tzcnt_u32(found);
        }
    }
    return text;
}
#endif

const char *json_skip_plain_text(const char *text, const char *end) {
#if CPU_CAN_BUILD_AVX2
    if (cpu_uses_avx2() && end - (text = skip_plain_avx2(text, end)) >= 32) {
        return text;
    }
#endif
    const uint64_t ones = UINT64_MAX / 255;
    for (uint64_t bytes; end - text >= 8; text += 8) {
        memcpy(&bytes, text, 8);
        /* Among ASCII bytes, each subtraction borrows only at one that is not plain. */
        uint64_t borrows =
            (bytes - ones * ' ') | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones);
        if ((bytes | borrows) & ones * 0x80) {
            break;
        }
    }
    while (text < end && is_plain(*text)) {
        text++;
    }
    return text;
}

static const char *escape_fault(const char *escape) {
    if (escape[1] != 'u') {
        return escape[1] && strchr("\"\\/bfnrt", escape[1]) ? NULL : "an unknown escape";
    }
    for (int i = 2; i < 6; i++) {
        if (!isxdigit((uint8_t)escape[i])) {
            return "a \\u escape without four hexadecimal digits";
        }
    }
    return strncmp(escape, "\\u0000", 6) == 0 ? JSON_NUL_ESCAPE : NULL;
}

static void count_work(Screening *screening, StopMeter *meter, size_t work) {
    screening->status = stop_meter_add(meter, work);
    if (screening->status != MAZED_OK) {
        screening->fault = "the deadline";
    }
}

static void screen_string(Screening *screening, const char *end, StopMeter *meter) {
    const char *at = json_skip_plain_text(screening->end + 1, end);
    while (at < end && *at != '"') {
        size_t size = 2;
        if (*at == '\\') {
            screening->fault = escape_fault(at);
        } else if ((uint8_t)*at < ' ') {
            screening->fault = "a line break or control character inside a string";
        } else if ((size = utf8_character_size(at, (size_t)(end - at))) == 0) {
            screening->fault = "bytes that are not UTF-8";
        }
        count_work(screening, meter, 1);
        if (screening->fault) {
            screening->end = at;
            return;
        }
        at = json_skip_plain_text(at + size, end);
    }
    screening->end = at < end ? at + 1 : end;
}

static inline bool is_in_word(char byte) {
    return (uint8_t)(byte - '0') < 10 || (uint8_t)((byte | 0x20) - 'a') < 26 || byte == '.' ||
           byte == '+' || byte == '-';
}

/* A number or a literal. cJSON would spend a second on one that fills the body. */
static inline void screen_word(Screening *screening, const char *end) {
    const char *at = screening->end;
    end = end - at > JSON_LONGEST_NUMBER ? at + JSON_LONGEST_NUMBER + 1 : end;
    while (at < end && is_in_word(*at)) {
        at++;
    }
    if (at - screening->end > JSON_LONGEST_NUMBER) {
        screening->fault = "a number or a word of more than 4096 characters";
    } else {
        screening->end = at;
    }
}

static void screen_punctuation(Screening *screening, int *depth) {
    char byte = *screening->end;
    bool opens = byte == '[' || byte == '{';
    *depth += opens - (byte == ']' || byte == '}');
    screening->values += opens || byte == ',';
    if (*depth > JSON_MAX_DEPTH) {
        screening->fault = "brackets nested more than 64 deep";
    } else if (byte == '\'') {
        screening->fault = "a single quote, and JSON has only double ones";
    } else if ((uint8_t)byte >= 0x80 || ((uint8_t)byte < ' ' && !json_is_space(byte))) {
        screening->fault = "a character that may stand only inside a string";
    } else {
        screening->end++;
    }
}

Screening json_screen_value(const char *text, const char *end, int depth, const MazedStop *stop) {
    Screening screening = {.end = text, .values = 1};
    if (*text != '[' && *text != '{' && *text != '"') {
        screen_word(&screening, end);
        return screening;
    }
    StopMeter meter = {.stop = stop};
    int outer_depth = depth;
    const char *counted = text;
    do {
        char byte = *screening.end;
        if (byte == '"') {
            screen_string(&screening, end, &meter);
        } else if (is_in_word(byte)) {
            screen_word(&screening, end);
        } else {
            screen_punctuation(&screening, &depth);
        }
        if (screening.end - counted >= STOP_METER_WORK && !screening.fault) {
            count_work(&screening, &meter, STOP_METER_WORK);
            counted = screening.end;
        }
    } while (depth > outer_depth && screening.end < end && !screening.fault);
    return screening;
}
