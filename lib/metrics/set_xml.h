/* Metric sets to and from XML. */
#pragma once

#include "metrics/metric_set.h"

enum {
    SET_FILE_SIZE_MAX = 64 << 20,
    SET_SIZE_MAX = 2 << 20, /* bytes of XML */
    SET_METRICS_MAX = 1024,
    SET_NAME_LENGTH_MAX = 127,
};

/* The value of oa_format that sends a set to the media unit. */
#define MEDIA_OA_FORMAT "128B_MPEC8_NOA16"

extern const char *const register_list_names[REGISTER_LIST_COUNT];

struct set_filter {
    const char *name;        /* in any letter case; NULL: any */
    bool takes_all;          /* else reading stops after the first set that fits */
    unsigned int generation; /* an element whose `versions` leave this out is skipped */
};

typedef ARRAY(struct metric_set *) set_list;

/* Each appends to `sets`. Finding no set that fits is no failure. */
bool sets_read_file(const char *path, const struct set_filter *filter, set_list *sets,
                    struct error *error);
bool sets_read_text(const char *xml, size_t size, const char *origin,
                    const struct set_filter *filter, set_list *sets, struct error *error);

/* Frees the list and gives one of its sets; NULL when it has no such set. */
struct metric_set *set_list_take(set_list *sets, size_t index);

void set_list_free(set_list *sets);

/* Writes set->definition anew from the other members. */
bool set_write_definition(struct metric_set *set, struct error *error);
