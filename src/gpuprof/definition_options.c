#include "gpuprof/definition_options.h"

#include "base/parse.h"
#include "source/set_list.h"

#define FIELD(name) offsetof(struct definition_options, name)

static bool option_platform(const char *text, void *field, struct error *error)
{
    const struct platform **platform = field;
    *platform = platform_by_name(text, error);
    return *platform != NULL;
}

static bool option_bandwidth(const char *text, void *field, struct error *error)
{
    return parse_bandwidth(text, field, error);
}

const struct option_spec definition_option_specs[] = {
    {"catalogue", 0, "DIR",
     "look for Intel's metric sets in DIR (default: $GPUPROF_CATALOGUE, then gpuprof/catalogue in "
     "the XDG data folders)",
     option_text, FIELD(catalogue)},
    {"platform", 0, "NAME", "treat the GPU as one of this family, such as tgl or bmg",
     option_platform, FIELD(platform)},
    {"memory-bandwidth", 0, "RATE",
     "the peak of an Intel GPU's memory, such as 89.6GB/s, for MemoryOfPeak (default: that of a "
     "known card)",
     option_bandwidth, FIELD(memory_bandwidth)},
    {0},
};

const struct option_spec device_option_specs[] = {
    {"device", 'd', "DEVICE",
     "the GPU, by PCI address, node or number in 'gpuprof list devices'; several with commas, or "
     "all (default: the one that the command uses)",
     option_text, FIELD(device)},
    {"set", 'm', "SET",
     "the metric set, by name or as an XML file; several with commas take turns, and "
     "'" VERDICT_SETS_WORD
     "' stands for those that a full verdict needs (default: RenderBasic if installed, else Basic)",
     option_text, FIELD(set)},
    {0},
};

const struct option_spec one_device_option_specs[] = {
    {"device", 'd', "DEVICE", "the GPU, by PCI address, node or number in 'gpuprof list devices'",
     option_text, FIELD(device)},
    {"set", 'm', "SET",
     "the metric set, by name or as an XML file (default: RenderBasic if installed, else Basic)",
     option_text, FIELD(set)},
    {0},
};

const struct option_spec recorded_device_option_specs[] = {
    {"device", 'd', "DEVICE",
     "of a recording's GPUs only this one, by PCI address or its number there; several with "
     "commas, or all",
     option_text, FIELD(device)},
    {0},
};
