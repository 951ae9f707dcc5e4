#include "source/monitor/fdinfo.h"

#include <ctype.h>
#include <errno.h>

#include "base/files.h"
#include "base/text.h"

/* In the order in which Intel's drivers number them. */
static const struct {
    const char *hardware, *common;
} engine_classes[] = {
    {"rcs", "render"},         {"bcs", "copy"},    {"vcs", "video"},
    {"vecs", "video-enhance"}, {"ccs", "compute"},
};

const char *engine_class_name(const char *name)
{
    for (size_t i = 0; i < LENGTH(engine_classes); i++)
        if (strcmp(name, engine_classes[i].hardware) == 0)
            return engine_classes[i].common;
    return name;
}

const char *engine_class_numbered(size_t number)
{
    return number < LENGTH(engine_classes) ? engine_classes[number].common : NULL;
}

static size_t rank_of(const char *name)
{
    size_t rank = 0;
    while (rank < LENGTH(engine_classes) && strcmp(name, engine_classes[rank].common) != 0)
        rank++;
    return rank;
}

int engine_class_compare(const char *left, const char *right)
{
    int order = COMPARE(rank_of(left), rank_of(right));
    return order ? order : strcmp(left, right);
}

#define ACTIVE_PREFIX "drm-active-"

enum field {
    FIELD_CAPACITY,
    FIELD_BUSY_NS,
    FIELD_CYCLES,
    FIELD_TOTAL_CYCLES,
    FIELD_TOTAL_BYTES,
    FIELD_RESIDENT_BYTES,
    FIELD_OLD_RESIDENT_BYTES,
};

/* A prefix comes before any shorter one that it begins with. */
static const struct {
    const char *prefix;
    enum field field;
} keys[] = {
    {"drm-engine-capacity-", FIELD_CAPACITY},
    {"drm-engine-", FIELD_BUSY_NS},
    {"drm-cycles-", FIELD_CYCLES},
    {"drm-total-cycles-", FIELD_TOTAL_CYCLES},
    {"drm-total-", FIELD_TOTAL_BYTES},
    {"drm-resident-", FIELD_RESIDENT_BYTES},
    {"drm-memory-", FIELD_OLD_RESIDENT_BYTES},
};

static const struct {
    const char *name;
    uint64_t factor;
} units[] = {{"", 1}, {"ns", 1}, {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};

static struct value parse_amount(const char *text)
{
    if (!isdigit((unsigned char)*text))
        return value_unknown();
    char *unit;
    errno = 0;
    uint64_t amount = strtoull(text, &unit, 10);
    unit += strspn(unit, " \t");
    for (size_t i = 0; i < LENGTH(units) && errno == 0; i++)
        if (strcmp(unit, units[i].name) == 0 &&
            !__builtin_mul_overflow(amount, units[i].factor, &amount))
            return value_integer(amount);
    return value_unknown();
}

static struct fdinfo_engine *engine_named(struct fdinfo *info, const char *name)
{
    for (size_t i = 0; i < info->engine_count; i++)
        if (strcmp(info->engines[i].name, name) == 0)
            return &info->engines[i];
    if (info->engine_count == ENGINES_MAX)
        return NULL;
    struct fdinfo_engine *engine = &info->engines[info->engine_count++];
    TEXT_SET(engine->name, name);
    engine->capacity = 1;
    return engine;
}

static void store_engine(struct fdinfo_engine *engine, enum field field, struct value amount)
{
    if (field == FIELD_BUSY_NS)
        engine->busy_ns = amount;
    else if (field == FIELD_CYCLES)
        engine->cycles = amount;
    else if (field == FIELD_TOTAL_CYCLES)
        engine->total_cycles = amount;
    else if (amount.integer > 0 && amount.integer <= UINT32_MAX)
        engine->capacity = (uint32_t)amount.integer;
}

static void store_memory(struct memory_reading *memory, enum field field, struct value amount)
{
    if (field == FIELD_TOTAL_BYTES)
        memory->total_bytes = amount;
    else if (field == FIELD_RESIDENT_BYTES || !value_known(memory->resident_bytes))
        memory->resident_bytes = amount;
}

static void store(struct fdinfo *info, enum field field, const char *raw_name, struct value amount)
{
    char name[SHORT_NAME_SIZE];
    TEXT_SET(name, raw_name);
    if (!*name || !value_known(amount))
        return;
    if (field < FIELD_TOTAL_BYTES) {
        struct fdinfo_engine *engine = engine_named(info, engine_class_name(name));
        if (engine)
            store_engine(engine, field, amount);
    } else {
        struct memory_reading *memory = region_named(info->memory, &info->region_count, name);
        if (memory)
            store_memory(memory, field, amount);
    }
}

static void parse_pair(struct fdinfo *info, const char *key, const char *text)
{
    if (strcmp(key, "drm-driver") == 0)
        TEXT_SET(info->driver, text);
    else if (strcmp(key, "drm-pdev") == 0)
        TEXT_SET(info->address, text);
    else if (strcmp(key, "drm-client-id") == 0)
        info->client_id = parse_amount(text);
    else if (strncmp(key, ACTIVE_PREFIX, strlen(ACTIVE_PREFIX)) == 0)
        info->has_active_memory |= value_as_real(parse_amount(text)) > 0;
    for (size_t i = 0; i < LENGTH(keys); i++) {
        size_t length = strlen(keys[i].prefix);
        if (strncmp(key, keys[i].prefix, length) == 0) {
            store(info, keys[i].field, key + length, parse_amount(text));
            return;
        }
    }
}

static void parse_line(struct fdinfo *info, const char *start, size_t length)
{
    char line[160];
    while (length > 0 && isspace((unsigned char)start[length - 1]))
        length--;
    if (length >= sizeof line)
        return;
    *(char *)mempcpy(line, start, length) = '\0';
    char *colon = strchr(line, ':');
    if (!colon)
        return;
    *colon++ = '\0';
    parse_pair(info, line, colon + strspn(colon, " \t"));
}

static int compare_engines(const void *left, const void *right)
{
    return engine_class_compare(((const struct fdinfo_engine *)left)->name,
                                ((const struct fdinfo_engine *)right)->name);
}

void fdinfo_parse(struct fdinfo *info, const char *text, size_t size)
{
    *info = (struct fdinfo){0};
    for (size_t start = 0; start < size;) {
        const char *end = memchr(text + start, '\n', size - start);
        size_t length = end ? (size_t)(end - text) - start : size - start;
        parse_line(info, text + start, length);
        start += length + 1;
    }
    qsort(info->engines, info->engine_count, sizeof *info->engines, compare_engines);
}

bool fdinfo_read(struct fdinfo *info, const char *proc, uint32_t pid, int fd)
{
    char text[8192];
    if (!file_read_text(path_of("%s/%u/fdinfo/%d", proc, pid, fd).text, text, sizeof text))
        return false;
    fdinfo_parse(info, text, strlen(text));
    return true;
}
