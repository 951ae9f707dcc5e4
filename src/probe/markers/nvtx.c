/* NVTX loads the library that NVTX_INJECTION64_PATH names, which fills its tables of functions. */
#include <iconv.h>
#include <wchar.h>

#include "base/array.h"
#include "probe/markers/markers.h"

enum message_type { MESSAGE_TEXT = 1, MESSAGE_WIDE, MESSAGE_REGISTERED };

struct attributes {
    uint16_t version, size;
    uint32_t category, colour_type, colour, payload_type, reserved;
    uint64_t payload;
    int32_t message_type;
    const void *message;
};

struct narrow_text {
    char text[SPAN_TEXT_SIZE];
};

static struct narrow_text narrow(const wchar_t *wide)
{
    struct narrow_text narrowed = {""};
    iconv_t converter = iconv_open("UTF-8", "WCHAR_T");
    if ((intptr_t)converter == -1)
        return narrowed;
    iconv(converter, &(char *){(char *)wide}, &(size_t){wide ? wcslen(wide) * sizeof *wide : 0},
          &(char *){narrowed.text}, &(size_t){sizeof narrowed.text - 1});
    iconv_close(converter);
    return narrowed;
}

static const char *message_of(const struct attributes *attributes, struct narrow_text *room)
{
    if (!attributes || attributes->size < sizeof *attributes || !attributes->message)
        return NULL;
    if (attributes->message_type == MESSAGE_WIDE) {
        *room = narrow(attributes->message);
        return room->text;
    }
    if (attributes->message_type == MESSAGE_REGISTERED)
        return ((const struct kept_text *)attributes->message)->text;
    return attributes->message_type == MESSAGE_TEXT ? attributes->message : NULL;
}

/* Both give the level of the range, from 0. */
static int push(const char *name, uintptr_t domain)
{
    marker_push(name, domain);
    return (int)stack_depth(domain) - 1;
}

static int pop_in_domain(uintptr_t domain)
{
    int level = (int)stack_depth(domain) - 1;
    marker_pop(domain);
    return level;
}

static int push_in_domain(uintptr_t domain, const struct attributes *attributes)
{
    struct narrow_text room;
    return push(message_of(attributes, &room), domain);
}

static int push_attributes(const struct attributes *attributes)
{
    return push_in_domain(0, attributes);
}

static int push_text(const char *name)
{
    return push(name, 0);
}

static int push_wide(const wchar_t *name)
{
    return push(narrow(name).text, 0);
}

static int pop(void)
{
    return pop_in_domain(0);
}

static uint64_t start_text(const char *name)
{
    static _Atomic uint64_t count;
    uint64_t id = ++count;
    range_start(name, id);
    return id;
}

static uint64_t start_wide(const wchar_t *name)
{
    return start_text(narrow(name).text);
}

static uint64_t start_attributes(const struct attributes *attributes)
{
    struct narrow_text room;
    return start_text(message_of(attributes, &room));
}

static uint64_t start_in_domain(uintptr_t domain, const struct attributes *attributes)
{
    (void)domain;
    return start_attributes(attributes);
}

static void end_in_domain(uintptr_t domain, uint64_t id)
{
    (void)domain;
    range_end(id);
}

static void *register_text(uintptr_t domain, const char *name)
{
    (void)domain;
    return text_keep(name, TEXT_OF_NAME);
}

static void *register_wide(uintptr_t domain, const wchar_t *name)
{
    return register_text(domain, narrow(name).text);
}

static void *make_domain(const char *name)
{
    return name ? text_keep(name, TEXT_OF_DOMAIN) : NULL;
}

static void *make_wide_domain(const wchar_t *name)
{
    return make_domain(name ? narrow(name).text : NULL);
}

enum module { MODULE_CORE = 1, MODULE_DOMAINS = 5 };

typedef void any_function(void);

/* NVTX numbers the places in each module's table. What is left alone does nothing. */
#define PLACE(module, place, function)                                                             \
    {                                                                                              \
        module, place, (any_function *)(function)                                                  \
    }
static const struct {
    enum module module;
    unsigned int place;
    any_function *function;
} functions[] = {
    PLACE(MODULE_CORE, 4, start_attributes),   PLACE(MODULE_CORE, 5, start_text),
    PLACE(MODULE_CORE, 6, start_wide),         PLACE(MODULE_CORE, 7, range_end),
    PLACE(MODULE_CORE, 8, push_attributes),    PLACE(MODULE_CORE, 9, push_text),
    PLACE(MODULE_CORE, 10, push_wide),         PLACE(MODULE_CORE, 11, pop),
    PLACE(MODULE_DOMAINS, 2, start_in_domain), PLACE(MODULE_DOMAINS, 3, end_in_domain),
    PLACE(MODULE_DOMAINS, 4, push_in_domain),  PLACE(MODULE_DOMAINS, 5, pop_in_domain),
    PLACE(MODULE_DOMAINS, 10, register_text),  PLACE(MODULE_DOMAINS, 11, register_wide),
    PLACE(MODULE_DOMAINS, 12, make_domain),    PLACE(MODULE_DOMAINS, 13, make_wide_domain),
};

struct callbacks {
    size_t size;
    int (*find_table)(enum module module, any_function ****table, unsigned int *last_place);
};

EXPORTED int InitializeInjectionNvtx2(const void *(*find_export)(uint32_t id));

/* Each library of the program's that has NVTX in it calls this for its own tables. */
int InitializeInjectionNvtx2(const void *(*find_export)(uint32_t id))
{
    enum { EXPORT_CALLBACKS = 1 };
    const struct callbacks *callbacks = find_export(EXPORT_CALLBACKS);
    if (!callbacks || callbacks->size < sizeof *callbacks)
        return 0;
    for (size_t i = 0; i < LENGTH(functions); i++) {
        any_function ***table = NULL;
        unsigned int last_place = 0;
        if (callbacks->find_table(functions[i].module, &table, &last_place) &&
            functions[i].place <= last_place && table[functions[i].place])
            *table[functions[i].place] = functions[i].function;
    }
    return 1;
}
