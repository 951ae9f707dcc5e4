/* A row's in-kernel timestamps. */
#include "output/json/parts.h"

static void put_count(struct json_object *object, const char *key, uint64_t count)
{
    json_put(object, key, json_object_new_uint64(count));
}

static struct json_object *json_of_spread(const struct probe_spread *spread)
{
    struct json_object *object = json_object_new_object();
    put_count(object, "groups", spread->count);
    put_count(object, "total_ticks", spread->sum);
    put_count(object, "min_ticks", spread->min);
    put_count(object, "median_ticks", spread->median);
    put_count(object, "max_ticks", spread->max);
    return object;
}

static void put_ends(struct json_object *object, const struct probe_ends *ends)
{
    json_put(object, "from", json_text_or_null(ends->from));
    json_put(object, "to", json_text_or_null(ends->to));
}

static struct json_object *json_of_bin(const struct probe_bin *bin)
{
    struct json_object *object = json_object_new_object();
    put_count(object, "min_ticks", bin->first);
    put_count(object, "max_ticks", bin->last);
    put_count(object, "groups", bin->groups);
    return object;
}

static struct json_object *json_of_offender(const struct probe_offender *offender)
{
    const struct probe_straggler *mildest = &offender->mildest;
    struct json_object *object = json_object_new_object();
    struct json_object *group = json_put_array(object, "group");
    for (size_t i = 0; i < PROBE_DIMENSIONS; i++)
        json_push(group, json_object_new_uint64(mildest->group[i]));
    put_count(object, "launches", offender->launches);
    put_count(object, "ticks", mildest->ticks);
    json_put(object, "slowdown", json_from_value(value_real(probe_slowdown(mildest))));
    put_count(object, "unit", mildest->unit);
    put_ends(object, &mildest->lost_in);
    return object;
}

static struct json_object *json_of_unit(const struct probe_unit *unit)
{
    struct json_object *object = json_object_new_object();
    put_count(object, "id", unit->id);
    put_count(object, "groups", unit->groups);
    put_count(object, "total_ticks", unit->ticks);
    return object;
}

static struct json_object *json_of_step(const struct probe_step *step)
{
    struct json_object *object = json_object_new_object();
    put_ends(object, &step->ends);
    json_put(object, "durations", json_of_spread(&step->ticks));
    return object;
}

static void put_timestamps(struct json_object *object, const struct probe_profile *profile)
{
    json_put(object, "clock", json_object_new_string(profile->clock));
    put_count(object, "groups", profile->groups);
    json_put(object, "durations", json_of_spread(&profile->durations));
    struct json_object *bins = json_put_array(object, "histogram");
    for (size_t i = 0; i < profile->bin_count; i++)
        json_push(bins, json_of_bin(&profile->bins[i]));
    put_count(object, "straggler_count", profile->stragglers);
    struct json_object *offenders = json_put_array(object, "stragglers");
    for (size_t i = 0; i < profile->offender_count; i++)
        json_push(offenders, json_of_offender(&profile->offenders[i]));
    json_put(object, "unit_kind", json_object_new_string(profile->unit_kind));
    json_put(object, "imbalance", json_from_value(profile->imbalance));
    struct json_object *units = json_put_array(object, "units");
    for (size_t i = 0; i < profile->unit_count; i++)
        json_push(units, json_of_unit(&profile->units[i]));
    struct json_object *steps = json_put_array(object, "steps");
    for (size_t i = 0; i < profile->step_count; i++)
        json_push(steps, json_of_step(&profile->steps[i]));
}

struct json_object *json_of_probe(const struct probe_profile *profile)
{
    struct json_object *object = json_object_new_object();
    put_count(object, "launches", profile->launches);
    struct json_object *notes = json_put_array(object, "notes");
    for (size_t i = 0; i < profile->note_count; i++)
        json_push(notes, json_object_new_string(profile->notes[i]));
    if (profile->launches)
        put_timestamps(object, profile);
    return object;
}
