#include "base/text.h"
#include "platform/address.h"
#include "source/device.h"
#include "unit.h"

TEST(a_physical_function_is_preferred_to_a_virtual_one_unless_that_is_named)
{
    struct device items[] = {
        {.gpu = {.address = "0000:00:02.1", .driver = "xe"},
         .render_node = "/dev/dri/renderD128",
         .is_virtual_function = true},
        {.gpu = {.address = "0000:03:00.0", .driver = "xe"}, .render_node = "/dev/dri/renderD129"},
        {.gpu = {.address = "0000:03:00.1", .driver = "xe"},
         .render_node = "/dev/dri/renderD130",
         .is_virtual_function = true},
    };
    const device_list devices = {.items = items, .count = LENGTH(items)};
    struct error error;
    CU_ASSERT(devices_choose(&devices, NULL, &error) == &items[1]);
    CU_ASSERT(devices_choose(&devices, "03:00.1", &error) == &items[2]);
}

TEST(an_address_is_known_in_every_spelling)
{
    const struct gpu gpu = {.address = "0000:c1:00.0"}, far = {.address = "10000:c1:00.0"};
    const char *const right[] = {"0000:c1:00.0", "c1:00.0", "00000000:C1:00.0", "0:c1:0.0"};
    const char *const wrong[] = {
        "",         "c1",       "c1:00",       "c1:00.1",     "1:c1:00.0",
        "c1:00.0x", ":c1:00.0", "0x0:c1:00.0", "0:0:c1:00.0", "100000000:c1:00.0"};
    for (size_t i = 0; i < LENGTH(right); i++)
        CU_ASSERT(gpu_is_at(&gpu, right[i]) && !gpu_is_at(&far, right[i]));
    for (size_t i = 0; i < LENGTH(wrong); i++)
        CU_ASSERT(!gpu_is_at(&gpu, wrong[i]) && !gpu_is_at(&(struct gpu){0}, wrong[i]));
    CU_ASSERT(gpu_is_at(&far, "00010000:C1:00.0"));
    CU_ASSERT(gpu_is_at(&(struct gpu){.address = "fb000000.gpu"}, "fb000000.gpu"));
}

/* The buses of the GPUs that are selected, or the error. */
static struct short_text selected(const struct device *machine, size_t count, const char *wanted)
{
    device_list devices = {0};
    struct error error;
    struct short_text buses = {""};
    CU_ASSERT_FATAL(array_extend(&devices, machine, count));
    if (!devices_select(&devices, wanted, &error))
        TEXT_SET(buses.text, error.message);
    else
        ARRAY_FOREACH (device, &devices)
            text_append(buses.text, sizeof buses.text, "%.2s ", device->gpu.address + 5);
    array_free(&devices);
    return buses;
}

#define SELECTED(machine, wanted) selected(machine, LENGTH(machine), wanted).text

static const struct device server[] = {
    {.gpu = {.address = "0000:01:00.0", .driver = "ast"}, .card_node = "/dev/dri/card0"},
    {.gpu = {.address = "0000:02:00.0", .driver = "amdgpu"},
     .render_node = "/dev/dri/renderD128",
     .is_asleep = true},
    {.gpu = {.address = "0000:03:00.0", .driver = "amdgpu"}, .render_node = "/dev/dri/renderD129"},
    {.gpu = {.address = "0000:04:00.1", .driver = "amdgpu"},
     .render_node = "/dev/dri/renderD130",
     .is_virtual_function = true,
     .physical_function = "0000:03:00.0"},
    {.gpu = {.address = "0000:05:00.0"}},
    {.gpu = {.address = "0000:06:00.1", .driver = "amdgpu"},
     .render_node = "/dev/dri/renderD131",
     .is_virtual_function = true,
     .physical_function = "0000:07:00.0"},
    {.gpu = {.address = "0000:07:00.0", .driver = "amdgpu"}},
};

TEST(the_default_is_awake_but_no_management_display)
{
    CU_ASSERT_STRING_EQUAL(SELECTED(server, NULL), "03 ");
    CU_ASSERT_STRING_EQUAL(selected(server, 2, NULL).text, "02 ");
}

TEST(all_is_the_default_and_then_each_gpu_that_can_be_measured_once)
{
    CU_ASSERT_STRING_EQUAL(SELECTED(server, "all"), "03 02 06 ");
}

TEST(named_gpus_keep_their_order_and_their_numbers)
{
    CU_ASSERT_STRING_EQUAL(SELECTED(server, "3,renderD128,00000000:03:00.0,0"), "04 02 03 01 ");
    CU_ASSERT(strstr(SELECTED(server, "2,03:00.0"), "0000:03:00.0 twice") != NULL);
    CU_ASSERT(strstr(SELECTED(server, "2,"), "no GPU ''") != NULL);
    CU_ASSERT(strstr(SELECTED(server, "2,7"), "no GPU '7'") != NULL);
}

TEST(a_visible_gpu_goes_before_other_vendors_unless_it_sleeps)
{
    struct device laptop[] = {
        {.gpu = {.address = "0000:01:00.0", .driver = "amdgpu"},
         .render_node = "/dev/dri/renderD128"},
        {.gpu = {.address = "0000:02:00.0",
                 .driver = NVIDIA_DRIVER,
                 .vendor_id = PCI_VENDOR_NVIDIA},
         .render_node = "/dev/nvidia0",
         .is_vendor_listed = true},
    };
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    CU_ASSERT_STRING_EQUAL(SELECTED(laptop, "all"), "01 02 ");
    setenv("CUDA_VISIBLE_DEVICES", "0", 1);
    CU_ASSERT_STRING_EQUAL(SELECTED(laptop, "all"), "02 01 ");
    laptop[1] = (struct device){laptop[1].gpu, .is_asleep = true};
    CU_ASSERT_STRING_EQUAL(SELECTED(laptop, "all"), "01 02 ");
    unsetenv("CUDA_VISIBLE_DEVICES");
}
