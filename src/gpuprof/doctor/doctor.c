/* gpuprof doctor: what can be measured here, and the smallest fix for what cannot. */
#include "gpuprof/doctor/doctor.h"

struct doctor_options {
    struct capture_options capture;
    bool self_test;
    const char *save;
};

static const struct option_spec doctor_option_specs[] = {
    {"self-test", 0, NULL,
     "also capture for a moment, compare the counters with kernels of known time and bytes, and "
     "print a block for a bug report",
     option_flag, offsetof(struct doctor_options, self_test)},
    {"save", 0, "RECORDING", "keep the self-test's recording; implies --self-test", option_text,
     offsetof(struct doctor_options, save)},
    {0},
};

static bool visit(const struct device *device, const struct doctor_options *options,
                  struct findings *findings, struct error *error)
{
    const struct terminal terminal = terminal_of(stdout);
    struct capture_options capture = options->capture;
    capture.sources.definitions.device =
        *device->gpu.address ? device->gpu.address : device->card_node;
    capture.sources.no_monitor = true;
    if (!doctor_examine(&terminal, device, &capture, findings, error))
        return false;
    if (!options->self_test && !options->save)
        return true;
    fputc('\n', stdout);
    if (!doctor_self_test(&terminal, device, &capture, options->save, findings, error)) {
        error_prefix(error, "No self-test");
        terminal_paragraph(&terminal, STYLE_WARNING, 0, error->message);
        findings->any_untested = true;
    }
    return true;
}

static bool visit_all(const device_list *devices, const struct doctor_options *options,
                      struct findings *findings, struct error *error)
{
    const char *wanted = options->capture.sources.definitions.device;
    const struct device *chosen = devices_choose(devices, wanted, error);
    if (!chosen || wanted)
        return chosen && visit(chosen, options, findings, error);
    if (options->save && devices->count > 1)
        return fail_input(error, "a recording is of one GPU, and there are %zu; give --device",
                          devices->count);
    ARRAY_FOREACH (device, devices) {
        if (device != devices->items)
            fputc('\n', stdout);
        if (!visit(device, options, findings, error))
            return false;
    }
    return true;
}

static int run_doctor(const struct command *command, int argc, char **argv)
{
    struct doctor_options options = {0};
    struct definition_options *definitions = &options.capture.sources.definitions;
    const struct option_group groups[] = {{doctor_option_specs, &options},
                                          {one_device_option_specs, definitions},
                                          {definition_option_specs, definitions},
                                          {0}};
    struct operands operands = options_parse(command, argc, argv, groups, OPERANDS_FILES);
    if (operands.count) {
        command_note("doctor takes no argument; to examine one GPU, give --device %s",
                     operands.words[0]);
        return EXIT_USAGE;
    }
    struct error error;
    struct findings findings = {0};
    device_list devices = {0};
    bool visited =
        devices_discover(&devices, &error) && visit_all(&devices, &options, &findings, &error);
    array_free(&devices);
    if (!visited)
        return command_fail(&error);
    if (findings.any_failed)
        return EXIT_VIOLATION;
    return findings.any_usable && !findings.any_untested ? EXIT_SUCCESS : EXIT_UNMEASURED;
}

const struct command doctor_command = {
    .name = "doctor",
    .arguments = "[OPTION...]",
    .summary = "say what can be measured on each GPU, and how to mend what cannot",
    .run = run_doctor,
};
