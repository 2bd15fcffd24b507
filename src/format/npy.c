#include "format/npy.h"

#include <float.h>
#include <math.h>

#include "format/profiles.h"

enum { LONGEST_HEADER = 10000 /* NumPy's own limit */, CELLS_AT_ONCE = 512 };

enum { HALF_MANT_DIG = 11, HALF_MIN_EXP = -13 };

typedef struct {
    char kind; /* b, i, u or f */
    size_t item_size;
    bool is_swapped; /* from this machine's byte order */
    bool is_by_columns;
    size_t rows;
    size_t cols;
    const char *items;
} Array;

static Span skip_space(Span text) {
    return span_trim_start(text, " \t\r\n");
}

/* What follows a key of the header, which is a Python dictionary. Empty if it has no such key. */
static Span value_of(Span header, const char *key) {
    const char *at = memmem(header.at, span_size(header), key, strlen(key));
    Span rest = {at ? at + strlen(key) : header.end, header.end};
    rest = span_trim_start(rest, "'\" ");
    return span_take(&rest, ":") ? skip_space(rest) : (Span){header.end, header.end};
}

static bool refuse_header(Reading *reading) {
    return reading_fail(reading, "The header of this .npy file is damaged or cut short.");
}

static bool read_type(Reading *reading, Span descr, Array *array) {
    if (span_take(&descr, "[")) {
        return reading_fail(reading, "This .npy file holds records. Save one of their fields.");
    }
    if (span_size(descr) < 4 || !is_quote(*descr.at++)) {
        return refuse_header(reading);
    }
    const char *name = descr.at;
    char order = (char)(is_one_of(*descr.at, "<>|=") ? *descr.at++ : '=');
    array->is_swapped = order == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    array->kind = *descr.at++;
    if (array->kind == 'O') {
        return reading_fail(reading, "This .npy file holds Python objects, which are never "
                                     "unpickled here. Save array.astype(float) instead.");
    }
    size_t size = span_take_number(&descr, &array->item_size) ? array->item_size : 0;
    if (!is_one_of(array->kind, size == 1 ? "biu" : "iuf") ||
        (size != 1 && size != 2 && size != 4 && size != 8)) {
        return reading_fail(reading,
                            "This .npy file has the dtype \"%s\". A maze is made of booleans, "
                            "integers or floats of up to 64 bits.",
                            excerpt_of(name, (size_t)(descr.at - name)).text);
    }
    return true;
}

/* Python 2 wrote a long integer as 3L. */
static bool read_shape(Reading *reading, Span shape, Array *array) {
    size_t sides[2] = {0};
    size_t count = 0;
    bool opens = span_take(&shape, "(");
    shape = skip_space(shape);
    for (size_t side; span_take_number(&shape, &side); shape = span_trim_start(shape, "L, ")) {
        sides[count++ % 2] = side;
    }
    if (!opens || !span_take(&shape, ")")) {
        return refuse_header(reading);
    }
    array->rows = sides[0];
    array->cols = sides[1];
    return count == 2 || reading_fail(reading,
                                      "This .npy file has %zu dimension%s, and a maze has two: "
                                      "rows and columns.",
                                      count, count == 1 ? "" : "s");
}

static bool read_header(Reading *reading, Span *file, Array *array) {
    const uint8_t *bytes = (const uint8_t *)file->at;
    if (span_size(*file) < 12) {
        return refuse_header(reading);
    }
    if (bytes[6] < 1 || bytes[6] > 3) {
        return reading_fail(reading, "This .npy file is of version %d. Versions 1 to 3 are read.",
                            bytes[6]);
    }
    size_t size = bytes[8] | (size_t)bytes[9] << 8;
    size |= bytes[6] == 1 ? 0 : (size_t)bytes[10] << 16 | (size_t)bytes[11] << 24;
    file->at += bytes[6] == 1 ? 10 : 12;
    if (size > span_size(*file) || size > LONGEST_HEADER) {
        return refuse_header(reading);
    }
    Span header = span_head(*file, size);
    array->items = file->at = header.end;
    Span order = value_of(header, "fortran_order");
    array->is_by_columns = span_take(&order, "True");
    return (array->is_by_columns || span_take(&order, "False") || refuse_header(reading)) &&
           read_type(reading, value_of(header, "descr"), array) &&
           read_shape(reading, value_of(header, "shape"), array);
}

static double number_of_half(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? fraction * 0x1p-24
                                  : (fraction + 1024) * 0x1p-25 * (1 << exponent);
    return bits >> 15 ? -size : size;
}

/* Inlined for each size, where the tests of the kind and of the byte order are all that is left. */
static inline __attribute__((always_inline)) double load(Array array, const char *at, size_t size) {
    union {
        uint8_t u1;
        int8_t i1;
        uint16_t u2;
        int16_t i2;
        uint32_t u4;
        int32_t i4;
        float f4;
        uint64_t u8;
        int64_t i8;
        double f8;
    } item;
    memcpy(&item, at, size);
    bool is_float = array.kind == 'f';
    bool is_signed = array.kind == 'i';
    if (size == 1) {
        return is_signed ? item.i1 : array.kind == 'b' ? item.u1 != 0 : item.u1;
    }
    if (size == 2) {
        item.u2 = array.is_swapped ? __builtin_bswap16(item.u2) : item.u2;
        return is_float ? number_of_half(item.u2) : is_signed ? item.i2 : item.u2;
    }
    if (size == 4) {
        item.u4 = array.is_swapped ? __builtin_bswap32(item.u4) : item.u4;
        return is_float ? item.f4 : is_signed ? (double)item.i4 : (double)item.u4;
    }
    item.u8 = array.is_swapped ? __builtin_bswap64(item.u8) : item.u8;
    return is_float ? item.f8 : is_signed ? (double)item.i8 : (double)item.u8;
}

static void load_numbers(Array array, size_t row, size_t col, size_t count, double *numbers) {
    size_t size = array.item_size;
    size_t step = array.is_by_columns ? array.rows * size : size;
    const char *first =
        array.items + col * step + row * (array.is_by_columns ? 1 : array.cols) * size;
    for (size_t i = 0; i < count; i++) {
        const char *at = first + i * step;
        numbers[i] = size == 4   ? load(array, at, 4)
                     : size == 1 ? load(array, at, 1)
                     : size == 8 ? load(array, at, 8)
                                 : load(array, at, 2);
    }
}

static bool put_cells(Reading *reading, const Array *array) {
    double numbers[CELLS_AT_ONCE];
    for (size_t row = 0; row < array->rows; row++) {
        for (size_t col = 0; col < array->cols; col += CELLS_AT_ONCE) {
            size_t count = array->cols - col < CELLS_AT_ONCE ? array->cols - col : CELLS_AT_ONCE;
            load_numbers(*array, row, col, count, numbers);
            if (!builder_put_numbers(&reading->builder, (MazedCell){(int32_t)row, (int32_t)col},
                                     numbers, count)) {
                return false;
            }
        }
    }
    return true;
}

/* A float32 that was 0.1 must equal the 0.1 of `open` or `costs`, as it does in NumPy. */
static bool put_short_floats(Reading *reading, const Array *array) {
    bool is_half = array->item_size == 2;
    Legend legend;
    ReadOptions options = *reading->options;
    options.legend = &legend;
    reading->builder.options = &options;
    FloatFormat floats = is_half ? (FloatFormat){HALF_MANT_DIG, HALF_MIN_EXP}
                                 : (FloatFormat){FLT_MANT_DIG, FLT_MIN_EXP};
    bool ok = legend_round(reading->options->legend, floats, &legend) &&
                      (!options.profiles || profiles_set_floats(options.profiles, floats))
                  ? put_cells(reading, array)
                  : problem_no_memory(reading->problem);
    reading->builder.options = reading->options;
    legend_free(&legend);
    return ok;
}

static void hint_at_nan(const Reading *reading) {
    const Legend *legend = reading->options->legend;
    if (reading->builder.evidence->has_nan && legend->has_walls &&
        !legend_names(legend, cell_value_of_text("nan", 3))) {
        hint_add(reading->options->hint, "cell_values",
                 "Cells that are NaN can be entered, as `walls` does not "
                 "name nan. With `open` in its place they are walls.");
    }
}

bool npy_read(Reading *reading, Span file) {
    Array array = {0};
    if (reading->options->threshold >= 0) {
        return problem_fail(reading->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                            "`threshold` is for pictures. For an array, give `open` a range.");
    }
    if (!read_header(reading, &file, &array) || !reading_start(reading, array.rows, array.cols)) {
        return false;
    }
    size_t needed = array.rows * array.cols * array.item_size;
    if (span_size(file) != needed) {
        return reading_fail(reading,
                            "This .npy file has %zu bytes after its header, and %zu by %zu cells "
                            "take %zu. %s",
                            span_size(file), array.rows, array.cols, needed,
                            span_size(file) < needed
                                ? "It was cut short, or sent as text: use curl --data-binary."
                                : "Save one array in a file.");
    }
    reading->builder.evidence->is_of_array = true;
    bool ok = array.kind == 'f' && array.item_size < 8 ? put_short_floats(reading, &array)
                                                       : put_cells(reading, &array);
    hint_at_nan(reading);
    return ok;
}
