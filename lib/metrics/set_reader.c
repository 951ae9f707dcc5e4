#include <errno.h>
#include <expat.h>
#include <stdio.h>
#include <sys/stat.h>

#include "metrics/corrections.h"
#include "metrics/set_elements.h"
#include "metrics/set_seek.h"

enum { CHUNK_SIZE = 32 << 10, NESTING_MAX = 16 };

struct reader {
    XML_Parser parser;
    const char *origin;
    struct set_position start;
    const struct set_filter *filter;
    set_list *sets;
    struct error *error;
    enum { READING, DONE, FAILED } state;

    unsigned int depth;
    unsigned int skipped_depth;        /* of the element that is being passed over; 0: none */
    const char *tags[NESTING_MAX + 1]; /* by depth, within a set */
    struct metric_set *set;            /* the one being read */
    unsigned int set_depth;
    XML_Index set_start;
};

static unsigned long current_line(const struct reader *reader)
{
    return reader->start.lines_before + XML_GetCurrentLineNumber(reader->parser);
}

static void stop(struct reader *reader, bool failed)
{
    if (failed)
        error_prefix(reader->error, "%s:%lu", reader->origin, current_line(reader));
    reader->state = failed ? FAILED : DONE;
    XML_StopParser(reader->parser, XML_FALSE);
}

static bool is_wanted(const struct set_filter *filter, const struct element *element)
{
    return !filter->name ||
           strcasecmp(element_attribute(element, "symbol_name", ""), filter->name) == 0;
}

static bool begin_set(struct reader *reader)
{
    reader->set = calloc(1, sizeof *reader->set);
    reader->set_depth = reader->depth;
    reader->set_start = XML_GetCurrentByteIndex(reader->parser);
    reader->tags[reader->depth - 1] = "";
    return (reader->set && (reader->set->origin = metric_set_keep(reader->set, reader->origin))) ||
           fail_no_memory(reader->error);
}

static bool read_element(struct reader *reader, struct element *element)
{
    if (!reader->set && strcmp(element->tag, "set") != 0)
        return reader->depth == 1 ||
               fail_input(reader->error, "expected <set>, found <%s>", element->tag);
    bool applies;
    if (!element_applies(element, reader->filter->generation, &applies, reader->error))
        return false;
    if (!applies || (!reader->set && !is_wanted(reader->filter, element))) {
        reader->skipped_depth = reader->depth;
        return true;
    }
    if (!reader->set && !begin_set(reader))
        return false;
    element->line = current_line(reader);
    reader->tags[reader->depth] =
        element_read(element, reader->tags[reader->depth - 1], reader->set, reader->error);
    return reader->tags[reader->depth] != NULL;
}

static bool check_limits(const struct reader *reader)
{
    if (reader->depth > NESTING_MAX)
        return fail_input(reader->error, "elements are nested more than %d deep", NESTING_MAX);
    if (reader->set && XML_GetCurrentByteIndex(reader->parser) - reader->set_start > SET_SIZE_MAX)
        return fail_input(reader->error, "a set may take at most %d MiB", SET_SIZE_MAX >> 20);
    return true;
}

static void on_start(void *context, const char *tag, const char **attributes)
{
    struct reader *reader = context;
    struct element element = {.tag = tag, .attributes = attributes};
    reader->depth++;
    if (!check_limits(reader) || (!reader->skipped_depth && !read_element(reader, &element)))
        stop(reader, true);
}

static bool end_set(struct reader *reader)
{
    if (!check_limits(reader) || !corrections_apply(reader->set, reader->error) ||
        !set_write_definition(reader->set, reader->error))
        return false;
    if (!array_extend(reader->sets, &reader->set, 1))
        return fail_no_memory(reader->error);
    reader->set = NULL;
    return true;
}

static void on_end(void *context, const char *tag)
{
    (void)tag;
    struct reader *reader = context;
    if (reader->state != READING)
        return;
    if (reader->skipped_depth == reader->depth)
        reader->skipped_depth = 0;
    if (reader->set && reader->depth == reader->set_depth) {
        bool ended = end_set(reader);
        if (!ended || !reader->filter->takes_all)
            stop(reader, !ended);
    }
    reader->depth--;
}

/* Entities would let a small file grow past every limit. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    struct reader *reader = context;
    if (!has_declarations)
        return;
    error_set(reader->error, ERROR_INPUT, "declarations in <!DOCTYPE> are not supported");
    stop(reader, true);
}

static const char *xml_advice(enum XML_Error code)
{
    switch (code) {
    case XML_ERROR_INVALID_TOKEN:
        return "; save the file as UTF-8, use straight quotes, and write & as &amp; and < as &lt;";
    case XML_ERROR_INCORRECT_ENCODING:
    case XML_ERROR_UNKNOWN_ENCODING:
        return "; save the file as UTF-8 and remove encoding= from its first line";
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
        return "; the text is empty or cut short";
    default:
        return "";
    }
}

static void feed(struct reader *reader, const char *bytes, size_t size, bool is_last)
{
    if (XML_Parse(reader->parser, bytes, (int)size, is_last) == XML_STATUS_OK) {
        reader->state = is_last ? DONE : READING;
    } else if (reader->state == READING) {
        enum XML_Error code = XML_GetErrorCode(reader->parser);
        if (code == XML_ERROR_NO_MEMORY)
            (void)fail_no_memory(reader->error);
        else
            error_set(reader->error, ERROR_INPUT, "bad XML: %s%s", XML_ErrorString(code),
                      xml_advice(code));
        stop(reader, true);
    }
}

static bool reader_start(struct reader *reader)
{
    reader->parser = XML_ParserCreate(NULL);
    if (!reader->parser)
        return fail_no_memory(reader->error);
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);
    return true;
}

static bool reader_finish(struct reader *reader)
{
    metric_set_free(reader->set);
    XML_ParserFree(reader->parser);
    return reader->state == DONE;
}

static bool check_size(uint64_t size, const char *origin, struct error *error)
{
    return size <= SET_FILE_SIZE_MAX ||
           fail_input(error, "%s: a file of metric sets may take at most %d MiB", origin,
                      SET_FILE_SIZE_MAX >> 20);
}

bool sets_read_text(const char *xml, size_t size, const char *origin,
                    const struct set_filter *filter, set_list *sets, struct error *error)
{
    struct reader reader = {.origin = origin, .filter = filter, .sets = sets, .error = error};
    if (!check_size(size, origin, error) || !reader_start(&reader))
        return false;
    feed(&reader, xml, size, true);
    return reader_finish(&reader);
}

/* expat scans an unfinished token anew with each chunk, so one without end is refused early. */
static bool check_progress(const struct reader *reader, uint64_t fed)
{
    XML_Index parsed = MAX(XML_GetCurrentByteIndex(reader->parser), 0);
    if (fed - (uint64_t)parsed <= SET_SIZE_MAX)
        return check_size(fed, reader->origin, reader->error);
    return fail_input(reader->error, "%s:%lu: a tag or comment may take at most %d MiB",
                      reader->origin, current_line(reader), SET_SIZE_MAX >> 20);
}

static bool read_stream(struct reader *reader, FILE *file)
{
    if (reader->filter->name && !reader->filter->takes_all)
        reader->start = set_seek(fileno(file), reader->filter->name);
    if (reader->start.offset)
        fseeko(file, reader->start.offset, SEEK_SET);
    char chunk[CHUNK_SIZE];
    for (uint64_t fed = 0; reader->state == READING;) {
        size_t size = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file))
            return fail_input(reader->error, "cannot read %s: %s", reader->origin, strerror(errno));
        if (!check_progress(reader, fed))
            return false;
        feed(reader, chunk, size, size < sizeof chunk);
        fed += size;
    }
    return true;
}

bool sets_read_file(const char *path, const struct set_filter *filter, set_list *sets,
                    struct error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_input(error, "cannot open %s: %s", path, strerror(errno));
    struct reader reader = {.origin = path, .filter = filter, .sets = sets, .error = error};
    struct stat status = {0};
    fstat(fileno(file), &status);
    bool read = check_size((uint64_t)status.st_size, path, error) && reader_start(&reader) &&
                read_stream(&reader, file);
    fclose(file);
    return reader_finish(&reader) && read;
}

struct metric_set *metric_set_parse(const char *xml, size_t size, const char *origin,
                                    struct error *error)
{
    set_list sets = {0};
    if (sets_read_text(xml, size, origin, &(struct set_filter){0}, &sets, error) && !sets.count)
        error_set(error, ERROR_INPUT, "%s has no <set>", origin);
    return set_list_take(&sets, 0);
}

struct metric_set *set_list_take(set_list *sets, size_t index)
{
    struct metric_set *taken = NULL;
    if (index < sets->count) {
        taken = sets->items[index];
        sets->items[index] = NULL;
    }
    set_list_free(sets);
    return taken;
}

void set_list_free(set_list *sets)
{
    ARRAY_FOREACH (set, sets)
        metric_set_free(*set);
    array_free(sets);
}
