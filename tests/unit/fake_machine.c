#include "fake_machine.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "unit.h"

enum { OPEN_FOLDERS_MAX = 16 };

static struct path prepare(const struct fake_machine *machine, const char *relative)
{
    struct path path = path_of("%s/%s", machine->root, relative);
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));)
        mkdir(path_of("%.*s", (int)(slash - path.text), path.text).text, 0700);
    return path;
}

struct fake_machine *fake_machine_new(const char *driver, const char *address)
{
    struct fake_machine *machine = calloc(1, sizeof *machine);
    REQUIRE(machine);
    TEXT_SET(machine->root, "/tmp/gpuprof-test-XXXXXX");
    REQUIRE(mkdtemp(machine->root));
    machine->proc = prepare(machine, "proc/");
    machine->sys = prepare(machine, "sys/");
    machine->now_ns = 1000 * NS_PER_S;
    struct device *device = &machine->device;
    device->gpu.vendor_id = PCI_VENDOR_INTEL;
    TEXT_SET(device->gpu.driver, driver);
    TEXT_SET(device->gpu.address, address);
    TEXT_SET(device->card_sysfs, prepare(machine, CARD).text);
    TEXT_SET(device->card_node, prepare(machine, "dev/dri/card1").text);
    TEXT_SET(device->render_node, prepare(machine, "dev/dri/renderD129").text);
    return machine;
}

void fake_write(struct fake_machine *machine, const char *path, const char *text)
{
    FILE *file = fopen(prepare(machine, path).text, "we");
    REQUIRE(file);
    fprintf(file, "%s\n", text);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void fake_remove(struct fake_machine *machine, const char *path)
{
    CU_ASSERT(nftw(path_of("%s/%s", machine->root, path).text, remove_entry, OPEN_FOLDERS_MAX,
                   FTW_DEPTH | FTW_PHYS) == 0);
}

void fake_process(struct fake_machine *machine, uint32_t pid, uint32_t parent, const char *name)
{
    struct path stat =
        path_of("%u (%s) S %u 1 1 0 -1 4194304 0 0 0 0 0 0 0 0 20 0 1 0 777 0", pid, name, parent);
    fake_write(machine, path_of("proc/%u/stat", pid).text, stat.text);
    prepare(machine, path_of("proc/%u/fd/", pid).text);
}

void fake_descriptor(struct fake_machine *machine, uint32_t pid, int fd, const char *node,
                     const char *fdinfo)
{
    struct path link = prepare(machine, path_of("proc/%u/fd/%d", pid, fd).text);
    unlink(link.text);
    CU_ASSERT(symlink(path_of("%s/%s", machine->root, node).text, link.text) == 0);
    fake_write(machine, path_of("proc/%u/fdinfo/%d", pid, fd).text, fdinfo);
}

void fake_client(struct fake_machine *machine, uint32_t pid, int fd, int id, const char *lines)
{
    char fdinfo[1024];
    snprintf(fdinfo, sizeof fdinfo,
             "pos:\t0\ndrm-driver:\t%s\ndrm-client-id:\t%d\ndrm-pdev:\t%s\n%s",
             machine->device.gpu.driver, id, machine->device.gpu.address, lines);
    fake_descriptor(machine, pid, fd, "dev/dri/renderD129", fdinfo);
}

void fake_start(struct fake_machine *machine)
{
    struct error error;
    fake_process(machine, 1, 0, "init");
    machine->processes = (struct process_table){.proc = machine->proc.text, .own_pid = OWN_PID};
    monitor_inputs_open(&machine->inputs, &(struct monitor_request){.device = &machine->device},
                        &machine->processes, machine->sys.text);
    REQUIRE(monitor_inputs_search(&machine->inputs, machine->now_ns, &error));
    REQUIRE(monitor_inputs_read(&machine->inputs, machine->now_ns, &error));
}

const struct reading *fake_look(struct fake_machine *machine)
{
    struct error error;
    machine->now_ns += NS_PER_S;
    REQUIRE(monitor_inputs_search(&machine->inputs, machine->now_ns, &error));
    REQUIRE(monitor_inputs_read(&machine->inputs, machine->now_ns, &error));
    return &machine->inputs.reading;
}

void fake_machine_free(struct fake_machine *machine)
{
    monitor_inputs_close(&machine->inputs);
    process_table_free(&machine->processes);
    fake_remove(machine, "");
    free(machine);
}

bool is_near(struct value value, double expected)
{
    return fabs(value_as_real(value) - expected) < 1e-6;
}
