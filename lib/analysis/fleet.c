#include "analysis/fleet.h"

static bool is_shown(const struct fleet_member *member)
{
    return member->failure.kind == ERROR_NONE;
}

static size_t count_shown(const struct fleet *fleet)
{
    size_t count = 0;
    ARRAY_FOREACH (member, &fleet->members)
        count += is_shown(member);
    return count;
}

/* Each name of -c must be some GPU's. */
static bool check_metrics(const struct fleet *fleet, struct error *error)
{
    ARRAY(struct column) all = {0};
    selection picked = {0};
    bool checked = array_reserve(&all, 1) || fail_no_memory(error);
    ARRAY_FOREACH (member, &fleet->members) {
        const struct table *table = pass_result(member->pass)->table;
        checked = checked &&
                  (!is_shown(member) || array_extend(&all, table->columns, table->column_count) ||
                   fail_no_memory(error));
    }
    struct metric_choice choice = fleet->options.metrics;
    checked = checked &&
              (!choice.list_count || selection_make(&picked, all.items, all.count, choice, error));
    array_free(&all);
    array_free(&picked);
    return checked;
}

static bool begin_all(struct row_sink *tap, const struct result *own, struct error *error)
{
    (void)own;
    struct fleet *fleet = CONTAINER_OF(tap, struct fleet_member, tap)->fleet;
    if (fleet->has_begun)
        return true;
    fleet->has_begun = true;
    ARRAY_FOREACH (member, &fleet->members)
        if (is_shown(member) && !pass_result(member->pass)->table)
            error_set(&member->failure, ERROR_INPUT, "its header comes too late");
    size_t number = 0, count = count_shown(fleet);
    bool begun = check_metrics(fleet, error);
    ARRAY_FOREACH (member, &fleet->members) {
        struct result *result = pass_result(member->pass);
        result->gpu_number = number;
        result->gpu_count = count;
        number += is_shown(member);
        begun = begun && (!is_shown(member) || !fleet->rows->begin ||
                          fleet->rows->begin(fleet->rows, result, error));
    }
    return begun;
}

static bool pass_on_row(struct row_sink *tap, const struct result *result, const struct row *row,
                        struct error *error)
{
    struct row_sink *rows = CONTAINER_OF(tap, struct fleet_member, tap)->fleet->rows;
    return !rows->row || rows->row(rows, result, row, error);
}

static bool pass_on_mark(struct row_sink *tap, const struct result *result, const struct mark *mark,
                         struct error *error)
{
    struct row_sink *rows = CONTAINER_OF(tap, struct fleet_member, tap)->fleet->rows;
    return rows->mark(rows, result, mark, error);
}

static void warn_of_left_out(const struct fleet *fleet, struct warnings *warnings)
{
    ARRAY_FOREACH (member, &fleet->members) {
        const char *address = pass_result(member->pass)->gpu.address;
        if (!is_shown(member))
            warnings_add(warnings, WARN_GPU_LEFT_OUT, "%s is left out: %s",
                         *address ? address : "a GPU", member->failure.message);
    }
}

static bool pass_on_end(struct row_sink *tap, const struct result *result, struct error *error)
{
    struct fleet_member *own = CONTAINER_OF(tap, struct fleet_member, tap);
    struct row_sink *rows = own->fleet->rows;
    warn_of_left_out(own->fleet, &pass_result(own->pass)->warnings);
    return !rows->end || rows->end(rows, result, error);
}

/* The program's threads belong to no GPU, so they are drawn once. */
static struct row_sink tap_for(const struct fleet *fleet, bool leads)
{
    struct row_sink tap = {begin_all, pass_on_row, pass_on_mark, pass_on_end, fleet->rows->wants};
    if (!leads)
        tap.wants.marks &= ~(unsigned int)MARKS_OF_HOST;
    return tap;
}

static bool add_member(struct fleet *fleet, const struct roll *roll, size_t gpu, size_t shown,
                       bool is_from_file)
{
    struct analysis_options options = fleet->options;
    bool has_company = roll->gpus.count > 1, leads = !fleet->members.count;
    options.decode.zero_ns = has_company ? roll->start_ns : 0;
    options.metrics.is_lenient |= shown > 1;
    struct fleet_member *member = &fleet->members.items[fleet->members.count];
    struct company company = {gpu, has_company && options.by != BY_CALL ? roll : NULL, leads};
    *member = (struct fleet_member){fleet, .tap = tap_for(fleet, leads)};
    if (!(member->pass = pass_new(&options, company, shown > 1 ? &member->tap : fleet->rows)))
        return false;
    fleet->members.count++;
    if (is_from_file)
        pass_expect_file(member->pass, shown > 1 ? NULL : &fleet->relay);
    return true;
}

bool fleet_open(struct fleet *fleet, const struct roll *roll, bool is_from_file,
                struct error *error)
{
    bool is_chosen[GPUS_MAX] = {0};
    size_t shown = 0;
    if (!roll_choose(roll, fleet->options.device, is_chosen, error))
        return false;
    /* Calls are the same for every GPU. */
    for (size_t gpu = 0; gpu < GPUS_MAX; gpu++)
        shown += is_chosen[gpu] &= !shown || fleet->options.by != BY_CALL;
    fleet->options.waits_for_end = roll->may_gain_gpus && shown > 1;
    bool opened = array_reserve(&fleet->members, shown);
    for (size_t gpu = 0; opened && gpu < GPUS_MAX; gpu++)
        opened = !is_chosen[gpu] || add_member(fleet, roll, gpu, shown, is_from_file);
    return opened || fail_no_memory(error);
}

/* Whether the others can go on without it. If none can, the first failure is told. */
static bool leave_out(struct fleet_member *member, struct error *error)
{
    struct fleet *fleet = member->fleet;
    if (fleet->has_begun)
        return false;
    member->failure = *error;
    *error = fleet->members.items->failure;
    return count_shown(fleet) > 0;
}

static bool feed_each(struct fleet *fleet, const void *bytes, size_t size, struct error *error)
{
    ARRAY_FOREACH (member, &fleet->members) {
        struct record_sink *sink = pass_sink(member->pass);
        if (is_shown(member) && !sink->write(sink, bytes, size, error) && !leave_out(member, error))
            return false;
    }
    return true;
}

static bool awaits_a_header(const struct fleet *fleet)
{
    bool awaits = false;
    ARRAY_FOREACH (member, &fleet->members)
        awaits |= is_shown(member) && !pass_result(member->pass)->table;
    return awaits && fleet->members.count > 1 && !fleet->options.waits_for_end;
}

/* In steps too small for a row, until all have their headers. */
bool fleet_feed(struct fleet *fleet, const void *bytes, size_t size, struct error *error)
{
    enum { STEP = 64 };
    const uint8_t *next = bytes, *end = next + size;
    for (; end - next > STEP && awaits_a_header(fleet); next += STEP)
        if (!feed_each(fleet, next, STEP, error))
            return false;
    return next == end || feed_each(fleet, next, (size_t)(end - next), error);
}

bool fleet_settle(struct fleet *fleet, struct error *error)
{
    ARRAY_FOREACH (member, &fleet->members) {
        bool is_settled =
            !is_shown(member) || (pass_settle(member->pass, error) &&
                                  (fleet->has_begun || pass_has_data(member->pass, error)));
        if (!is_settled && !leave_out(member, error))
            return false;
    }
    return true;
}

bool fleet_may_read_again(const struct fleet *fleet)
{
    bool may = false;
    ARRAY_FOREACH (member, &fleet->members)
        may |= is_shown(member) && pass_may_read_again(member->pass);
    return may;
}

const struct result *fleet_first_result(const struct fleet *fleet)
{
    static const struct result nothing;
    ARRAY_FOREACH (member, &fleet->members)
        if (is_shown(member) || !count_shown(fleet))
            return pass_result(member->pass);
    return &nothing;
}

void fleet_gather_warnings(const struct fleet *fleet, struct warnings *warnings)
{
    struct warning_source sources[GPUS_MAX];
    size_t count = 0;
    ARRAY_FOREACH (member, &fleet->members) {
        const struct result *result = pass_result(member->pass);
        if (is_shown(member) || !count_shown(fleet))
            sources[count++] = (struct warning_source){result->gpu.address, &result->warnings};
    }
    warnings_gather(warnings, sources, count);
    if (count_shown(fleet))
        warn_of_left_out(fleet, warnings);
}

void fleet_free(struct fleet *fleet)
{
    row_relay_free(&fleet->relay);
    ARRAY_FOREACH (member, &fleet->members)
        pass_free(member->pass);
    array_free(&fleet->members);
}
