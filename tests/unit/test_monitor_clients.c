#include "base/clock.h"
#include "fake_machine.h"
#include "unit.h"

#define RENDER_MS(ms) "drm-engine-render:\t" #ms "000000 ns\n"
#define CYCLES(busy, total) "drm-cycles-rcs:\t" #busy "\ndrm-total-cycles-rcs:\t" #total "\n"

static struct fake_machine *started_with(const char *driver, const char *lines)
{
    struct fake_machine *machine = fake_machine_new(driver, INTEGRATED);
    fake_process(machine, PID_A, 1, "game");
    fake_client(machine, PID_A, 3, 1, lines);
    fake_start(machine);
    return machine;
}

static struct value busy_after(struct fake_machine *machine, const char *lines)
{
    fake_client(machine, PID_A, 3, 1, lines);
    return fake_look(machine)->engines[0].busy_percent;
}

static const struct process_reading *process_with(const struct reading *reading, uint32_t pid)
{
    ARRAY_FOREACH (process, &reading->processes)
        if (process->pid == pid)
            return process;
    CU_FAIL_FATAL("the process is not in the reading");
    return NULL;
}

TEST(the_first_reading_covers_a_whole_interval_and_nothing_before)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(90000));
    CU_ASSERT(is_near(busy_after(machine, RENDER_MS(90250)), 25));
    const struct reading *reading = &machine->inputs.reading;
    CU_ASSERT(reading->end_ns - reading->start_ns == NS_PER_S);
    CU_ASSERT(is_near(process_with(reading, PID_A)->busy_percent[0], 25));
    fake_machine_free(machine);
}

TEST(cycles_are_measured_against_total_cycles_even_across_their_wrap)
{
    struct fake_machine *machine = started_with("xe", CYCLES(100, 5000));
    CU_ASSERT(is_near(busy_after(machine, CYCLES(700, 7000)), 30));
    CU_ASSERT_STRING_EQUAL(machine->inputs.reading.engines[0].name, "render");
    CU_ASSERT(is_near(busy_after(machine, CYCLES(1700, 500)), 50));
    /* The keys are left out when the GPU fails to wake. */
    CU_ASSERT(!value_known(busy_after(machine, "")));
    CU_ASSERT(is_near(busy_after(machine, CYCLES(2100, 4500)), 10));
    fake_machine_free(machine);
}

/* The clock has 1,000 cycles a step, and the read before the credit comes half a step late. */
TEST(a_late_read_does_not_stretch_a_job_that_is_credited_late)
{
    struct fake_machine *machine = started_with("xe", CYCLES(0, 1000));
    CU_ASSERT(is_near(busy_after(machine, CYCLES(0, 2000)), 0));
    CU_ASSERT(is_near(busy_after(machine, CYCLES(0, 3000)), 0));
    CU_ASSERT(is_near(busy_after(machine, CYCLES(0, 4500)), 0));
    CU_ASSERT(is_near(busy_after(machine, CYCLES(4000, 5000)), 400));
    /* Steady work is still a share of its own step, however late that is read. */
    CU_ASSERT(is_near(busy_after(machine, CYCLES(4750, 6500)), 50));
    fake_machine_free(machine);
}

TEST(a_client_without_busy_time_is_listed_with_unknown_use)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(1));
    fake_process(machine, PID_B, 1, "quiet");
    fake_client(machine, PID_B, 3, 2, "drm-total-gtt:\t4 KiB\n");
    const struct process_reading *process = process_with(fake_look(machine), PID_B);
    CU_ASSERT(!value_known(process->busy_percent[0]));
    CU_ASSERT(process->memory[0].total_bytes.integer == 4096);
    fake_machine_free(machine);
}

TEST(without_an_address_a_client_is_known_by_its_node)
{
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_process(machine, PID_A, 1, "ours");
    fake_descriptor(machine, PID_A, 3, "dev/dri/card1", "pos:\t0");
    fake_process(machine, PID_B, 1, "theirs");
    fake_descriptor(machine, PID_B, 3, "dev/dri/card10", "pos:\t0");
    fake_descriptor(machine, PID_B, 4, "elsewhere/dev/dri/card1", "pos:\t0");
    fake_start(machine);
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(reading->processes.count == 1 && process_with(reading, PID_A));
    struct warnings missing = {0};
    struct input_check checks[MONITOR_INPUT_COUNT];
    monitor_inputs_check(&machine->inputs, checks);
    monitor_checks_missing(checks, &missing);
    CU_ASSERT(reading->engine_count == 0 && warnings_find(&missing, WARN_NO_ENGINES));
    fake_machine_free(machine);
}

TEST(one_of_two_video_engines_saturated_is_half)
{
    struct fake_machine *machine =
        started_with("i915", "drm-engine-video:\t0 ns\ndrm-engine-capacity-video:\t2\n");
    CU_ASSERT(is_near(
        busy_after(machine, "drm-engine-video:\t1000000000 ns\ndrm-engine-capacity-video:\t2\n"),
        50));
    CU_ASSERT(machine->inputs.reading.engines[0].capacity == 2);
    fake_machine_free(machine);
}

TEST(a_counter_that_steps_back_gives_zero_until_it_catches_up)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(500));
    CU_ASSERT(is_near(busy_after(machine, RENDER_MS(400)), 0));
    CU_ASSERT(is_near(busy_after(machine, RENDER_MS(600)), 10));
    fake_machine_free(machine);
}

TEST(a_shared_client_counts_once_and_not_for_init_or_logind)
{
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_process(machine, 1, 0, "systemd");
    fake_process(machine, PID_A, 1, "systemd-logind");
    fake_process(machine, PID_B, 1, "compositor");
    fake_process(machine, PID_C, PID_B, "helper");
    const uint32_t holders[] = {1, PID_A, PID_B, PID_B, PID_C};
    for (int i = 0; i < (int)LENGTH(holders); i++)
        fake_client(machine, holders[i], i, 9, RENDER_MS(0));
    fake_start(machine);
    for (int i = 0; i < (int)LENGTH(holders); i++)
        fake_client(machine, holders[i], i, 9, RENDER_MS(400) "drm-total-gtt:\t1 KiB\n");
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(reading->processes.count == 1 && is_near(reading->engines[0].busy_percent, 40));
    CU_ASSERT(process_with(reading, PID_B)->memory[0].total_bytes.integer == 1024);
    fake_machine_free(machine);
}

TEST(the_clients_of_one_process_add_up)
{
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_process(machine, PID_A, 1, "browser");
    fake_client(machine, PID_A, 3, 1, RENDER_MS(0));
    fake_client(machine, PID_A, 4, 2, RENDER_MS(0));
    fake_start(machine);
    fake_client(machine, PID_A, 3, 1, RENDER_MS(100) "drm-resident-gtt:\t1 MiB\n");
    fake_client(machine, PID_A, 4, 2, RENDER_MS(200) "drm-resident-gtt:\t1024 KiB\n");
    const struct process_reading *process = process_with(fake_look(machine), PID_A);
    CU_ASSERT(is_near(process->busy_percent[0], 30));
    CU_ASSERT(process->memory[0].resident_bytes.integer == 2 << 20);
    fake_machine_free(machine);
}

TEST(the_same_id_on_another_gpu_is_another_client)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(0));
    fake_process(machine, PID_A - 1, 1, "elsewhere");
    fake_descriptor(machine, PID_A - 1, 3, "dev/dri/renderD128",
                    "drm-driver:\ti915\ndrm-client-id:\t1\ndrm-pdev:\t" DISCRETE
                    "\n" RENDER_MS(900));
    CU_ASSERT(is_near(busy_after(machine, RENDER_MS(100)), 10));
    CU_ASSERT(machine->inputs.reading.processes.count == 1);
    fake_machine_free(machine);
}

TEST(a_process_may_vanish_at_any_step_of_a_look)
{
    const char *const parts[] = {"", "/stat", "/fd", "/fdinfo/3"};
    for (size_t i = 0; i < LENGTH(parts); i++) {
        struct fake_machine *machine = started_with("i915", RENDER_MS(0));
        fake_process(machine, PID_B, 1, "brief");
        fake_client(machine, PID_B, 3, 2, RENDER_MS(0));
        CU_ASSERT(fake_look(machine)->processes.count == 2);
        fake_remove(machine, path_of("proc/%d%s", PID_B, parts[i]).text);
        CU_ASSERT(is_near(busy_after(machine, RENDER_MS(100)), 10));
        CU_ASSERT(machine->inputs.reading.processes.count == 1);
        fake_machine_free(machine);
    }
}

TEST(a_gpu_whose_last_client_left_is_idle)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(0));
    fake_remove(machine, path_of("proc/%d", PID_A).text);
    CU_ASSERT(is_near(fake_look(machine)->engines[0].busy_percent, 0));
    fake_machine_free(machine);
}

TEST(a_new_client_counts_from_zero_unless_it_must_be_older)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(0));
    fake_process(machine, PID_B, 1, "slow-starter");
    CU_ASSERT(fake_look(machine)->processes.count == 1);
    fake_client(machine, PID_B, 5, 2, RENDER_MS(300));
    fake_process(machine, PID_C, 1, "heir");
    fake_client(machine, PID_C, 5, 3, RENDER_MS(60000));
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(is_near(process_with(reading, PID_B)->busy_percent[0], 30));
    CU_ASSERT(!value_known(process_with(reading, PID_C)->busy_percent[0]));
    fake_machine_free(machine);
}

TEST(a_new_client_that_counts_cycles_counts_from_zero_too)
{
    struct fake_machine *machine = started_with("xe", CYCLES(0, 1000));
    fake_process(machine, PID_B, 1, "newcomer");
    fake_client(machine, PID_B, 3, 2, CYCLES(500, 3000));
    CU_ASSERT(is_near(busy_after(machine, CYCLES(0, 3000)), 25));
    fake_machine_free(machine);
}

TEST(the_sweep_finds_an_old_process_that_opens_the_gpu_late)
{
    enum { OTHERS = 100, LOOKS_MAX = 6 };
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    for (uint32_t i = 1; i <= OTHERS; i++)
        fake_process(machine, OWN_PID + i, 1, "daemon");
    fake_start(machine);
    fake_client(machine, OWN_PID + OTHERS, 3, 1, RENDER_MS(500));
    int looks = 1;
    while (looks < LOOKS_MAX && fake_look(machine)->processes.count == 0)
        looks++;
    CU_ASSERT(looks > 1 && looks < LOOKS_MAX);
    /* Its 500 ms lie somewhere in several intervals, so they belong to none. */
    const struct reading *reading = &machine->inputs.reading;
    CU_ASSERT(!value_known(process_with(reading, OWN_PID + OTHERS)->busy_percent[0]));
    fake_machine_free(machine);
}

TEST(our_descendants_are_profiled_and_we_are_left_out)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(0));
    fake_process(machine, OWN_PID, 1, "gpuprof");
    fake_client(machine, OWN_PID, 3, 2, RENDER_MS(0));
    fake_process(machine, PID_C, OWN_PID, "sh");
    fake_process(machine, PID_B, PID_C, "grandchild");
    fake_client(machine, PID_B, 3, 3, RENDER_MS(0));
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(reading->processes.count == 2);
    CU_ASSERT(process_with(reading, PID_B)->profiled && !process_with(reading, PID_A)->profiled);

    fake_remove(machine, path_of("proc/%d", PID_C).text);
    fake_process(machine, PID_B, 1, "orphan");
    CU_ASSERT(process_with(fake_look(machine), PID_B)->profiled);
    fake_machine_free(machine);
}

TEST(a_hostile_name_stays_harmless_text)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(0));
    fake_process(machine, PID_B, OWN_PID, "\033[2J\"\xff\n) S 1 (");
    fake_client(machine, PID_B, 3, 2, RENDER_MS(0));
    const struct process_reading *process = process_with(fake_look(machine), PID_B);
    CU_ASSERT_STRING_EQUAL(process->name, "?[2J\"?\?) S 1 (");
    CU_ASSERT(process->profiled);
    fake_machine_free(machine);
}

TEST(a_proc_without_init_hides_processes)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(1));
    struct input_check checks[MONITOR_INPUT_COUNT];
    monitor_inputs_check(&machine->inputs, checks);
    CU_ASSERT(checks[INPUT_PROCESSES].state == INPUT_WORKS);
    fake_remove(machine, "proc/1");
    fake_look(machine);
    monitor_inputs_check(&machine->inputs, checks);
    CU_ASSERT(checks[INPUT_PROCESSES].state == INPUT_PARTIAL);
    fake_machine_free(machine);
}

TEST(a_daemon_that_we_adopt_is_no_copy_of_ours)
{
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_process(machine, OWN_PID, 1, "gpuprof");
    static const struct {
        uint32_t pid;
        const char *name;
    } forked[] = {{PID_A, "gpuprof"}, {PID_B, "daemon"}};
    for (size_t i = 0; i < LENGTH(forked); i++) {
        uint32_t pid = forked[i].pid;
        fake_process(machine, pid, OWN_PID, forked[i].name);
        struct path stat = path_of("%u (%s) S %u 1 1 0 -1 64 0 0 0 0 0 0 0 0 20 0 1 0 777 0", pid,
                                   forked[i].name, OWN_PID);
        fake_write(machine, path_of("proc/%u/stat", pid).text, stat.text);
        fake_client(machine, pid, 3, (int)i + 1, "drm-engine-render:\t0 ns");
    }
    fake_start(machine);
    const struct reading *reading = fake_look(machine);
    REQUIRE(reading->processes.count == 1);
    CU_ASSERT(reading->processes.items[0].pid == PID_B && reading->processes.items[0].profiled);
    fake_machine_free(machine);
}

TEST(a_process_has_its_user_and_container)
{
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_process(machine, PID_A, 1, "job");
    fake_write(machine, path_of("proc/%d/status", PID_A).text,
               "Name:\tjob\nUid:\t3999999\t0\t0\t0");
    fake_write(machine, path_of("proc/%d/cgroup", PID_A).text, "0::/lxc.payload.web/init.scope");
    fake_client(machine, PID_A, 3, 1, RENDER_MS(0));
    fake_start(machine);
    const struct process_reading *process = process_with(fake_look(machine), PID_A);
    CU_ASSERT_STRING_EQUAL(process->user, "3999999");
    CU_ASSERT_STRING_EQUAL(process->container, "web");
    fake_machine_free(machine);
}

#define LONG_ID "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

TEST(containers_are_known_by_their_cgroups)
{
    static const char *const cases[][2] = {
        {"0::/system.slice/docker-" LONG_ID ".scope", "0123456789ab"},
        {"3:cpu:/docker/" LONG_ID "\n0::/", "0123456789ab"},
        {"0::/kubepods.slice/kubepods-pod12ab_34cd.slice/cri-containerd-" LONG_ID ".scope",
         "0123456789ab"},
        {"0::/machine.slice/systemd-nspawn@build.service/payload", "build"},
        {"0::/lxc/101/ns", "101"},
        {"0::/lxc.payload.\033[2J", "?[2J"},
        {"0::/user.slice/user-1000.slice/session-2.scope", ""},
        {"0::/system.slice/docker.service", ""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct identity identity;
        identity_parse_container(&identity, cases[i][0]);
        CU_ASSERT_STRING_EQUAL(identity.container, cases[i][1]);
    }
}

TEST(two_monitors_search_the_processes_once_and_each_finds_its_own)
{
    struct fake_machine *machine = started_with("i915", RENDER_MS(0));
    struct device device = machine->device;
    snprintf(device.gpu.address, sizeof device.gpu.address, DISCRETE);
    struct monitor_inputs other;
    struct error error;
    monitor_inputs_open(&other, &(struct monitor_request){.device = &device}, &machine->processes,
                        machine->sys.text);
    REQUIRE(monitor_inputs_search(&other, machine->now_ns, &error) &&
            monitor_inputs_read(&other, machine->now_ns, &error));
    fake_process(machine, PID_B, 1, "elsewhere");
    fake_descriptor(machine, PID_B, 3, "dev/dri/renderD128",
                    "drm-driver:\ti915\ndrm-client-id:\t1\ndrm-pdev:\t" DISCRETE
                    "\n" RENDER_MS(700));
    CU_ASSERT(is_near(busy_after(machine, RENDER_MS(100)), 10));
    REQUIRE(monitor_inputs_search(&other, machine->now_ns, &error) &&
            monitor_inputs_read(&other, machine->now_ns, &error));
    CU_ASSERT(is_near(other.reading.engines[0].busy_percent, 70));
    CU_ASSERT(machine->processes.refreshes == 2);
    monitor_inputs_close(&other);
    fake_machine_free(machine);
}
