#include "format/value_table.h"

#include "base/hash.h"
#include "base/memory.h"
#include "grid/values.h"

/* The codes of two listed texts are this far apart. */
#define LISTED_STEP 0x1p316

static bool is_short(CellValue value) {
    return value.size <= VALUE_SHORT_BYTES && !memchr(value.text, '\0', value.size);
}

/* Its bytes, the first lowest, plus 1. */
static double code_of_short(CellValue value) {
    uint64_t bytes = 0;
    for (size_t i = value.size; i-- > 0;) {
        bytes = bytes << 8 | (uint8_t)value.text[i];
    }
    return (double)(bytes + 1) * CODE_FIRST_SHORT_TEXT;
}

static size_t slot_count(const ValueTable *table) {
    return memory_size(table->slots) / sizeof *table->slots;
}

/* The slot that holds the text's index plus one, or else the free one that would. */
static uint32_t *slot_of(const ValueTable *table, CellValue value) {
    uint64_t hash = 0;
    for (size_t i = 0; i < value.size; i++) {
        hash = (hash + (uint8_t)value.text[i] + 1) * GOLDEN_RATIO;
    }
    size_t mask = slot_count(table) - 1;
    size_t slot = hash >> 32 & mask;
    for (; table->slots[slot]; slot = (slot + 1) & mask) {
        CellValue listed = value_table_at(table, table->slots[slot] - 1);
        if (listed.size == value.size && memcmp(listed.text, value.text, value.size) == 0) {
            break;
        }
    }
    return &table->slots[slot];
}

/* Keeps at least half of the slots free. */
static bool reserve_slot(ValueTable *table) {
    size_t count = value_table_count(table);
    if (2 * (count + 1) <= slot_count(table)) {
        return true;
    }
    uint32_t *slots = memory_zeroed(table->slots ? 2 * slot_count(table) : 16, sizeof *slots);
    if (!slots) {
        return false;
    }
    memory_free(table->slots);
    table->slots = slots;
    for (size_t i = 0; i < count; i++) {
        *slot_of(table, value_table_at(table, i)) = (uint32_t)i + 1;
    }
    return true;
}

MazedStatus value_table_keep(ValueTable *table, CellValue *value) {
    if (!value->text) {
        return MAZED_OK;
    }
    if (!reserve_slot(table) || !buffer_reserve(&table->texts, sizeof *value)) {
        return MAZED_NO_MEMORY;
    }
    uint32_t *slot = slot_of(table, *value);
    if (!*slot && value_table_count(table) == VALUE_TABLE_MOST_TEXTS) {
        return MAZED_UNSUPPORTED;
    }
    if (!*slot) {
        char *text = memory_zeroed(value->size + 1, 1);
        if (!text) {
            return MAZED_NO_MEMORY;
        }
        CellValue copy = {memcpy(text, value->text, value->size), value->size, 0};
        buffer_append(&table->texts, &copy, sizeof copy);
        *slot = (uint32_t)value_table_count(table);
    }
    *value = value_table_at(table, *slot - 1);
    return MAZED_OK;
}

double value_table_find(const ValueTable *table, CellValue value) {
    if (!value.text) {
        return code_of_number(value.number);
    }
    if (is_short(value)) {
        return code_of_short(value);
    }
    uint32_t place = table->slots ? *slot_of(table, value) : 0;
    return place ? CODE_FIRST_LISTED_TEXT + (place - 1) * LISTED_STEP : 0;
}

MazedStatus value_table_add(ValueTable *table, CellValue value, double *code) {
    *code = value_table_find(table, value);
    if (*code > 0) {
        return MAZED_OK;
    }
    MazedStatus status = value.text ? value_table_keep(table, &value) : MAZED_INVALID_ARGUMENT;
    *code = value_table_find(table, value);
    return status;
}

CellValue value_table_decode(const ValueTable *table, double code, ShortText *space) {
    CellValue value = {0};
    if (code_to_number(code, &value.number)) {
        return value;
    }
    if (code >= CODE_FIRST_SHORT_TEXT) {
        *space = (ShortText){0};
        uint64_t bytes = (uint64_t)(code / CODE_FIRST_SHORT_TEXT) - 1;
        for (value = (CellValue){.text = space->bytes}; bytes && value.size < VALUE_SHORT_BYTES;
             bytes >>= 8) {
            space->bytes[value.size++] = (char)(bytes & 0xff);
        }
        return value;
    }
    double index = (code - CODE_FIRST_LISTED_TEXT) / LISTED_STEP;
    bool is_listed = index >= 0 && index < (double)value_table_count(table);
    return is_listed ? value_table_at(table, (size_t)index) : cell_value_of_text("null", 4);
}

void value_table_free(ValueTable *table) {
    for (size_t i = 0; i < value_table_count(table); i++) {
        memory_free((char *)value_table_at(table, i).text);
    }
    buffer_free(&table->texts);
    memory_free(table->slots);
    *table = (ValueTable){0};
}
