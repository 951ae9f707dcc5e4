/* From the clients' counters to a row: when engine use is given, and when it is withheld. */
#include "analysis/usage/usage.h"
#include "base/clock.h"
#include "fake_machine.h"
#include "unit.h"

struct scene {
    struct fake_machine *machine;
    int busy_ms, idle_ms;
    const char *more_lines;
    struct usage total;
};

static void write_counters(const struct scene *scene)
{
    fake_write(scene->machine, CARD "power/rc6_residency_ms", path_of("%d", scene->idle_ms).text);
    fake_client(
        scene->machine, PID_A, 3, 1,
        path_of("drm-engine-render:\t%d000000 ns\n%s", scene->busy_ms, scene->more_lines).text);
}

static struct scene begin(const char *more_lines)
{
    struct scene scene = {fake_machine_new("i915", INTEGRATED), .more_lines = more_lines};
    fake_process(scene.machine, PID_A, 1, "job");
    write_counters(&scene);
    fake_start(scene.machine);
    return scene;
}

static struct value engine_use(struct usage *usage)
{
    REQUIRE(usage_summarise(usage, &(struct error){0}));
    return usage->summary.engines[0].busy_percent;
}

/* Of a window that holds just that second. */
static struct value use_after(struct scene *scene, int credited_ms, int idle_ms)
{
    struct usage window = {0};
    scene->busy_ms += credited_ms;
    scene->idle_ms += idle_ms;
    write_counters(scene);
    const struct reading *reading = fake_look(scene->machine);
    REQUIRE(usage_add(&window, reading, 0, INT64_MAX, &(struct error){0}));
    REQUIRE(usage_add(&scene->total, reading, 0, INT64_MAX, &(struct error){0}));
    struct value use = engine_use(&window);
    usage_free(&window);
    return use;
}

static void end(struct scene *scene)
{
    usage_free(&scene->total);
    fake_machine_free(scene->machine);
}

TEST(a_long_job_is_unknown_until_it_is_credited_and_its_total_is_right)
{
    struct scene scene = begin("");
    CU_ASSERT(is_near(use_after(&scene, 0, 1000), 0));
    CU_ASSERT(!value_known(use_after(&scene, 0, 70)));
    CU_ASSERT(!value_known(use_after(&scene, 0, 0)));
    CU_ASSERT(!value_known(engine_use(&scene.total)));
    CU_ASSERT(!value_known(scene.total.summary.processes.items->busy_percent[0]));
    CU_ASSERT(is_near(use_after(&scene, 2930, 0), 100));
    CU_ASSERT(is_near(use_after(&scene, 0, 1000), 0));
    CU_ASSERT(is_near(engine_use(&scene.total), 293.0 / 5));
    CU_ASSERT(is_near(scene.total.summary.processes.items->busy_percent[0], 293.0 / 5));
    end(&scene);
}

TEST(under_a_counter_stream_only_active_memory_tells_of_a_job)
{
    struct scene scene = begin("drm-active-system0:\t0");
    scene.machine->inputs.may_keep_awake = true;
    CU_ASSERT(is_near(use_after(&scene, 0, 0), 0));
    scene.more_lines = "drm-active-system0:\t4 KiB";
    CU_ASSERT(!value_known(use_after(&scene, 0, 0)));
    end(&scene);
}

TEST(a_job_that_ends_before_its_credit_leaves_the_total_unknown)
{
    struct scene scene = begin("");
    for (int i = 0; i < 10; i++)
        use_after(&scene, i < 5 ? 1000 : 0, 0);
    fake_remove(scene.machine, path_of("proc/%d", PID_A).text);
    fake_write(scene.machine, CARD "power/rc6_residency_ms", "1000");
    REQUIRE(usage_add(&scene.total, fake_look(scene.machine), 0, INT64_MAX, &(struct error){0}));
    CU_ASSERT(!value_known(engine_use(&scene.total)));
    end(&scene);
}

TEST(a_client_that_was_never_seen_matters_only_if_the_gpu_was_awake_for_it)
{
    struct scene scene = begin("");
    scene.machine->inputs.gaps.closings = 1;
    CU_ASSERT(is_near(use_after(&scene, 100, 890), 10));
    scene.machine->inputs.gaps.closings = 1;
    CU_ASSERT(!value_known(use_after(&scene, 100, 500)));
    CU_ASSERT(is_near(use_after(&scene, 100, 500), 10));
    end(&scene);
}

TEST(where_clients_are_hidden_those_that_are_seen_must_explain_why_the_gpu_is_awake)
{
    static const struct {
        bool is_in_container;
        int busy_ms, idle_ms;
        bool is_known;
    } cases[] = {
        {true, 0, 1000, true},  {true, 10, 0, false},  {true, 300, 0, false},
        {true, 300, 600, true}, {true, 800, 0, true},  {false, 10, 0, false},
        {false, 10, 900, true}, {false, 100, 0, true},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct scene scene = begin("");
        scene.machine->processes.is_in_container = cases[i].is_in_container;
        scene.machine->processes.some_are_hidden = !cases[i].is_in_container;
        struct value use = use_after(&scene, cases[i].busy_ms, cases[i].idle_ms);
        CU_ASSERT(cases[i].is_known ? is_near(use, cases[i].busy_ms / 10.0) : !value_known(use));
        end(&scene);
    }
}

TEST(a_total_keeps_few_of_the_processes_that_ended_but_all_of_their_work)
{
    enum { JOBS = 100000, BIG_JOB = 77 };
    struct usage usage = {0};
    struct process_reading job = {.name = "job"};
    struct reading reading = {
        .engine_count = 1, .engines = {{"render", 1, value_real(50)}}, .processes = {&job, 1, 1}};
    for (job.pid = 1; job.pid <= JOBS; job.pid++) {
        reading.start_ns = reading.end_ns;
        reading.end_ns += NS_PER_MS;
        job.profiled = job.pid % 4 == 0;
        job.busy_percent[0] = value_real(job.pid == BIG_JOB ? 90 : 40);
        REQUIRE(usage_add(&usage, &reading, 0, INT64_MAX, &(struct error){0}));
    }
    REQUIRE(usage_summarise(&usage, &(struct error){0}));
    CU_ASSERT(usage.processes.count < 1100);
    CU_ASSERT(is_near(value_real(usage_of_command(&usage.summary)), 10));
    CU_ASSERT(is_near(value_real(usage_of_others(&usage.summary)), 30 + 50.0 / JOBS));
    const struct process_reading *listed = usage.summary.processes.items;
    CU_ASSERT(listed[0].pid == 0 && listed[1].pid == 0 && listed[2].pid == BIG_JOB);
    usage_free(&usage);
}

TEST(sleep_is_idle_time_of_classes_that_are_named_only_later)
{
    const struct reading readings[] = {
        {.end_ns = 9 * NS_PER_S, .gauges[GAUGE_ASLEEP] = value_integer(100)},
        {.start_ns = 9 * NS_PER_S,
         .end_ns = 10 * NS_PER_S,
         .engine_count = 1,
         .engines = {{"gpu", 1, value_real(100)}}},
    };
    struct usage usage = {0};
    REQUIRE(usage_add(&usage, &readings[0], 0, INT64_MAX, &(struct error){0}));
    CU_ASSERT(is_near(timed_mean(usage_busiest_engine(&usage)), 0));
    REQUIRE(usage_add(&usage, &readings[1], 0, INT64_MAX, &(struct error){0}));
    CU_ASSERT(is_near(engine_use(&usage), 10));
    usage_free(&usage);
}
