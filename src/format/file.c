#include "format/file.h"

#include <uniconv.h>

#include "base/array.h"
#include "base/memory.h"
#include "format/npy.h"
#include "format/picture/image.h"
#include "format/readers.h"
#include "format/ros/ros.h"
#include "format/tiled/tiled.h"

/* A request or a level that did not open as JSON. The last is what cmd.exe makes of single quotes.
 */
static bool is_wrapped_request(Span text) {
    text = span_head(text, 4096);
    return span_has_text(text, "\"maze\":") || span_has_text(text, "\"layers\":") ||
           span_take(&text, "'{");
}

static bool refuse(Reading *reading, const char *name, const char *advice) {
    return reading_fail(reading, "This is %s, which cannot be read as a maze. %s.", name, advice);
}

/* Its first element may follow a declaration, a comment and a DOCTYPE. */
static bool is_svg(Span text) {
    text = span_trim_start(span_head(text, 4096), " \t\r\n");
    return span_has(span_head(text, 1), '<') && span_has_text(text, "<svg") &&
           !span_has_text(text, "<html");
}

static bool read_plain_text(Reading *reading, Span text) {
    if (moving_ai_is_map(reading, text)) {
        return moving_ai_read(reading, text);
    }
    return pyamaze_is_maze(text) ? pyamaze_read(reading, text) : text_read(reading, text);
}

static bool refuse_joined_lines(Reading *reading) {
    *reading->problem = (Problem){0};
    return reading_fail(
        reading, "This text is one row with no line end, which is how `curl -d @FILE` sends "
                 "a maze of any height. Use `curl --data-binary @FILE`. If the maze does have "
                 "one row, end it with a line end or send it as text/plain.");
}

/* A matrix in brackets needs no line ends to have several rows. */
static bool read_joined_lines(Reading *reading, Span text) {
    if (span_find(text, "[({") == text.end || span_has_text(span_head(text, 32), "E,W,N,S")) {
        return refuse_joined_lines(reading);
    }
    return read_plain_text(reading, text) &&
           (mazed_grid_rows(reading->maze->grid) > 1 || refuse_joined_lines(reading));
}

static bool read_utf8(Reading *reading, Span text) {
    span_take(&text, "\xef\xbb\xbf");
    bool is_joined = reading->options->may_lack_line_ends && span_find(text, "\r\n") == text.end;
    if (is_svg(text)) {
        return own_svg_read(reading, text);
    }
    if (tiled_is_xml(text)) {
        return tiled_read_xml(text, reading->options, reading->maze, reading->problem);
    }
    if (ros_is_map(text)) {
        return is_joined ? refuse_joined_lines(reading) : ros_read(reading, text);
    }
    if (span_take(&(Span){text.at, text.end}, "<?xml")) {
        return reading_fail(
            reading, "This is XML, but no Tiled map. Export the maze as CSV, JSON or a PNG.");
    }
    if (is_wrapped_request(text)) {
        return reading_fail(reading, "This looks like a JSON request, which must be UTF-8 and open "
                                     "with \"{\": no comment, quote or code fence may come first.");
    }
    if (span_has(text, '\0')) {
        return reading_fail(reading,
                            "This is a binary file of an unknown kind. A maze can be read from "
                            "JSON, UTF-8 text, a Moving AI, Tiled or ROS map, .npy or a picture.");
    }
    if (reading->options->threshold >= 0) {
        return problem_fail(reading->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                            "`threshold` is for pictures, and this is text. For numbers, give "
                            "`open` a range, such as 128..255.");
    }
    return is_joined ? read_joined_lines(reading, text) : read_plain_text(reading, text);
}

/* What Excel calls "Unicode text", and what `>` writes in Windows PowerShell. */
static bool read_utf16(Reading *reading, Span file) {
    size_t size = 2 * span_size(file); /* more than any text needs, so the library allocates none */
    uint8_t *text = memory_alloc(size, 1);
    if (!text) {
        return problem_no_memory(reading->problem);
    }
    bool ok =
        u8_conv_from_encoding("UTF-16", iconveh_error, file.at, span_size(file), NULL, text, &size)
            ? read_utf8(reading, (Span){(char *)text, (char *)text + size})
            : reading_fail(reading, "This opens as UTF-16 text, but is not. Save it as UTF-8.");
    memory_free(text);
    return ok;
}

typedef struct {
    size_t offset;
    const char *bytes;
    size_t size;
} Signature;

#define AT(offset, bytes)                                                                          \
    { offset, bytes, sizeof(bytes) - 1 }

static bool matches(Span file, Signature signature) {
    return span_size(file) >= signature.offset + signature.size &&
           memcmp(file.at + signature.offset, signature.bytes, signature.size) == 0;
}

static const struct {
    Signature signature;
    bool (*read)(Reading *reading, Span file);
} READERS[] = {
    {AT(0, NPY_MAGIC), npy_read},
    {AT(0, "\xff\xfe"), read_utf16},
    {AT(0, "\xfe\xff"), read_utf16},
};

static const char AS_PNG[] = "Save it as a PNG or a JPEG";
static const char AS_CSV[] = "Save the sheet as CSV";
static const char AS_RAW_FILE[] = "Download the raw file, not the page that shows it";
static const char UNPACKED[] = "Unpack it, and send the maze inside";

/* What people send by mistake. */
static const struct {
    Signature signature;
    const char *name;
    const char *advice;
} UNSUPPORTED[] = {
    {AT(0, "II*\0"), "a TIFF picture", AS_PNG},
    {AT(0, "MM\0*"), "a TIFF picture", AS_PNG},
    {AT(4, "ftyp"), "a HEIC or AVIF picture, or a video", AS_PNG},
    {AT(0, "gimp xcf"), "a GIMP project", AS_PNG},
    {AT(0, "%PDF-"), "a PDF document", "Export the page with the maze as a PNG"},
    {AT(0, "<!DOCTYPE html"), "a web page", AS_RAW_FILE},
    {AT(0, "<!doctype"), "a web page", AS_RAW_FILE},
    {AT(0, "<!DOCTYPE HTML"), "a web page", AS_RAW_FILE},
    {AT(0, "{\\rtf"), "a rich text document", "Save it as plain text"},
    {AT(0, "PK\3\4"), "a spreadsheet (.xlsx, .ods), an .npz or another ZIP archive",
     "Save the sheet as CSV, or unpack the archive"},
    {AT(0, "\xd0\xcf\x11\xe0"), "an Excel or Word file", AS_CSV},
    {AT(7, "5.0 MAT-file"), "a MAT-file", "Write the matrix with writematrix"},
    {AT(7, "7.3 MAT-file"), "a MAT-file", "Write the matrix with writematrix"},
    {AT(0, "\x1f\x8b"), "a gzip archive", UNPACKED},
    {AT(4, "1AY&SY"), "a bzip2 archive", UNPACKED},
    {AT(0, "\xfd\x37zXZ"), "an xz archive", UNPACKED},
    {AT(0, "\x28\xb5\x2f\xfd"), "a Zstandard archive", UNPACKED},
    {AT(0, "7z\xbc\xaf"), "a 7-Zip archive", UNPACKED},
    {AT(0, "Rar!\x1a"), "a RAR archive", UNPACKED},
    {AT(257, "ustar"), "a tar archive", UNPACKED},
    {AT(0, "version https://git-lfs"), "a Git LFS pointer", "Fetch the file with git lfs pull"},
};

static bool is_netpbm(Span file) {
    return span_size(file) > 2 && file.at[0] == 'P' && is_one_of(file.at[1], "1234567") &&
           is_white_space(file.at[2]);
}

static bool read_by_content(Reading *reading, Span file) {
    if (image_is_picture(file)) {
        return picture_read(reading, file);
    }
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        if (matches(file, READERS[i].signature)) {
            return READERS[i].read(reading, file);
        }
    }
    for (size_t i = 0; i < COUNT_OF(UNSUPPORTED); i++) {
        if (matches(file, UNSUPPORTED[i].signature)) {
            return refuse(reading, UNSUPPORTED[i].name, UNSUPPORTED[i].advice);
        }
    }
    return is_netpbm(file) ? refuse(reading, "a PBM, PPM or PAM picture", "Save it as PGM or PNG")
                           : read_utf8(reading, file);
}

bool file_read_maze(const char *bytes, size_t size, const ReadOptions *options, Maze *maze,
                    Problem *problem) {
    Reading reading = {
        .options = options, .maze = maze, .problem = problem, .deadline.meter.stop = options->stop};
    bool ok = read_by_content(&reading, (Span){bytes, bytes + size});
    return problem_check(problem, reading.deadline.status) && ok;
}
