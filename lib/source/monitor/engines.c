#include "source/monitor/engines.h"

#include "base/text.h"

size_t engine_classes_place(struct engine_classes *classes, const char *name, uint32_t capacity)
{
    size_t place = 0;
    while (place < classes->count && strcmp(classes->items[place].name, name) != 0)
        place++;
    if (place == ENGINES_MAX)
        return place;
    struct engine_class *class = &classes->items[place];
    if (place == classes->count) {
        TEXT_SET(class->name, name);
        classes->count++;
    }
    class->capacity = MAX(class->capacity, capacity);
    return place;
}

static void learn_clock(struct engine_class *class, uint64_t total_cycles, int64_t now_ns)
{
    if (class->total_cycles && now_ns <= class->total_cycles_ns)
        return;
    if (class->total_cycles && total_cycles > class->total_cycles)
        class->cycles_per_ns = (double)(total_cycles - class->total_cycles) /
                               (double)(now_ns - class->total_cycles_ns);
    class->total_cycles = total_cycles;
    class->total_cycles_ns = now_ns;
}

void engine_classes_learn(struct engine_classes *classes, const struct fdinfo *info, int64_t now_ns)
{
    for (size_t i = 0; i < info->engine_count; i++) {
        const struct fdinfo_engine *engine = &info->engines[i];
        size_t place = engine_classes_place(classes, engine->name, engine->capacity);
        if (place < ENGINES_MAX && value_known(engine->total_cycles))
            learn_clock(&classes->items[place], engine->total_cycles.integer, now_ns);
    }
}

/* The length of the step in the unit of the engine's counter; 0 when unknown. */
static double step_length(const struct fdinfo_engine *engine, const struct engine_class *class,
                          struct value total_before, int64_t elapsed_ns)
{
    if (value_known(engine->busy_ns))
        return (double)elapsed_ns;
    if (!value_known(engine->total_cycles))
        return 0;
    if (value_known(total_before) && engine->total_cycles.integer > total_before.integer)
        return (double)(engine->total_cycles.integer - total_before.integer);
    return class->cycles_per_ns * (double)elapsed_ns;
}

/*
 * The step's length at the pace of all the steps that its credit may stem from. The clocks are not
 * read at the same instant, and by one short step's pace a long job would multiply that error.
 */
static double evened_length(struct uncredited_steps *steps, double length, int64_t elapsed_ns)
{
    if (length > 0) {
        steps->length += length;
        steps->ns += elapsed_ns;
    }
    return steps->length / (double)steps->ns * (double)elapsed_ns;
}

static struct value advance(struct engine_counters *counters, const struct engine_class *class,
                            size_t place, const struct fdinfo_engine *engine,
                            struct engine_step step)
{
    bool counts_ns = value_known(engine->busy_ns);
    struct value busy = counts_ns ? engine->busy_ns : engine->cycles;
    if (!value_known(busy))
        return value_unknown();
    double length = step_length(engine, class, counters->total_cycles[place], step.elapsed_ns);
    length = evened_length(&counters->uncredited[place], length, step.elapsed_ns);
    bool is_first = !value_known(counters->busy[place]);
    uint64_t before = is_first ? 0 : counters->busy[place].integer;
    uint64_t after = MAX(before, busy.integer);
    counters->busy[place] = value_integer(after);
    counters->total_cycles[place] = engine->total_cycles;
    if (after > before)
        counters->uncredited[place] = (struct uncredited_steps){0};

    struct value percent = value_real(100 * (double)(after - before) / (length * class->capacity));
    if (!is_first)
        return percent;
    /* amdgpu names an engine only once the client has used it. */
    bool began_in_step = step.is_newborn || (counters->was_read && counts_ns);
    return began_in_step && value_as_real(percent) <= PLAUSIBLE_PERCENT ? percent : value_unknown();
}

static const struct fdinfo_engine *find_engine(const struct fdinfo *info, const char *name)
{
    for (size_t i = 0; i < info->engine_count; i++)
        if (strcmp(info->engines[i].name, name) == 0)
            return &info->engines[i];
    return NULL;
}

void engine_counters_advance(struct engine_counters *counters, const struct engine_classes *classes,
                             const struct fdinfo *info, struct engine_step step,
                             struct value busy_percent[ENGINES_MAX])
{
    for (size_t place = 0; place < classes->count; place++) {
        const struct engine_class *class = &classes->items[place];
        const struct fdinfo_engine *engine = find_engine(info, class->name);
        if (engine)
            busy_percent[place] = advance(counters, class, place, engine, step);
        else if (info->engine_count > 0 && !value_known(counters->busy[place]))
            busy_percent[place] = value_real(0);
        else
            busy_percent[place] = value_unknown();
    }
    counters->was_read = true;
}
