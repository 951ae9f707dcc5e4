/* The test program's frames: in a window where there is a display, and else headless. */
#define VK_USE_PLATFORM_XCB_KHR
#include <unistd.h>

#include "base/array.h"
#include "vulkan_rig.h"

enum {
    SIDE = 32,
    IN_FLIGHT = 2,
    IMAGES_MAX = 16,
    ROUNDS = 500,
    HITCH_ROUNDS = 60000,
    HITCH_GROUPS = 256
};

struct scene {
    struct rig rig;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkImage images[IMAGES_MAX];
    VkSemaphore drawn[IMAGES_MAX];
    VkPipeline steady, bloom;
    uint32_t hitch_groups;
    struct flight {
        VkCommandBuffer commands;
        VkFence fence;
        VkSemaphore acquired;
    } flights[IN_FLIGHT];
};

static void make_surface(struct scene *scene, xcb_connection_t *display)
{
    VkInstance instance = scene->rig.instance;
    if (!display) {
        const VkHeadlessSurfaceCreateInfoEXT info = {
            .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
        MUST(((PFN_vkCreateHeadlessSurfaceEXT)vkGetInstanceProcAddr(
            instance, "vkCreateHeadlessSurfaceEXT"))(instance, &info, NULL, &scene->surface));
        return;
    }
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(display)).data;
    const VkXcbSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                            .connection = display, xcb_generate_id(display)};
    xcb_create_window(display, XCB_COPY_FROM_PARENT, info.window, screen->root, 0, 0, SIDE, SIDE, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, NULL);
    xcb_map_window(display, info.window);
    MUST(vkCreateXcbSurfaceKHR(instance, &info, NULL, &scene->surface));
}

static void make_swapchain(struct scene *scene)
{
    const struct rig *rig = &scene->rig;
    VkSurfaceCapabilitiesKHR limits;
    MUST(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(rig->gpu, scene->surface, &limits));
    const VkSwapchainCreateInfoKHR info = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = scene->surface,
                                           MAX(limits.minImageCount, 3),
                                           VK_FORMAT_B8G8R8A8_UNORM,
                                           VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                           {SIDE, SIDE},
                                           1,
                                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                           .preTransform = limits.currentTransform,
                                           VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           VK_PRESENT_MODE_FIFO_KHR,
                                           .oldSwapchain = scene->swapchain};
    MUST(vkQueueWaitIdle(rig->queue));
    MUST(vkCreateSwapchainKHR(rig->device, &info, NULL, &scene->swapchain));
    vkDestroySwapchainKHR(rig->device, info.oldSwapchain, NULL);
    uint32_t count;
    MUST(vkGetSwapchainImagesKHR(rig->device, scene->swapchain, &count, NULL));
    MUST(vkGetSwapchainImagesKHR(rig->device, scene->swapchain, &count, scene->images));
}

static VkSemaphore make_semaphore(const struct rig *rig)
{
    VkSemaphore semaphore;
    MUST(vkCreateSemaphore(
        rig->device, &(VkSemaphoreCreateInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
        NULL, &semaphore));
    return semaphore;
}

static void draw(const struct scene *scene, const struct flight *flight, bool is_heavy)
{
    const struct rig *rig = &scene->rig;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    uint32_t image;
    MUST(vkWaitForFences(rig->device, 1, &flight->fence, VK_TRUE, UINT64_MAX));
    MUST(vkResetFences(rig->device, 1, &flight->fence));
    MUST(vkAcquireNextImageKHR(rig->device, scene->swapchain, UINT64_MAX, flight->acquired, NULL,
                               &image));
    rig_begin(flight->commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    rig_dispatch(rig, flight->commands, scene->steady, 4, ROUNDS);
    rig_dispatch(rig, flight->commands, scene->bloom, is_heavy ? scene->hitch_groups : 1,
                 is_heavy ? HITCH_ROUNDS : 1);
    const VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                          .image = scene->images[image],
                                          {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    if (barrier.image)
        vkCmdPipelineBarrier(flight->commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    MUST(vkEndCommandBuffer(flight->commands));
    const VkSubmitInfo batch = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 1, &flight->acquired, &all, 1, &flight->commands, 1,
        &scene->drawn[image]};
    MUST(vkQueueSubmit(rig->queue, 1, &batch, flight->fence));
    const VkPresentInfoKHR present = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      NULL,
                                      1,
                                      &scene->drawn[image],
                                      1,
                                      &scene->swapchain,
                                      &image,
                                      NULL};
    MUST(vkQueuePresentKHR(rig->queue, &present));
}

static void take_down(const struct scene *scene)
{
    VkDevice device = scene->rig.device;
    MUST(vkDeviceWaitIdle(device));
    for (const struct flight *flight = scene->flights; flight < scene->flights + IN_FLIGHT;
         flight++) {
        vkDestroyFence(device, flight->fence, NULL);
        vkDestroySemaphore(device, flight->acquired, NULL);
    }
    for (size_t i = 0; i < IMAGES_MAX; i++)
        vkDestroySemaphore(device, scene->drawn[i], NULL);
    vkDestroyPipeline(device, scene->steady, NULL);
    vkDestroyPipeline(device, scene->bloom, NULL);
    vkDestroySwapchainKHR(device, scene->swapchain, NULL);
    vkDestroySurfaceKHR(scene->rig.instance, scene->surface, NULL);
    rig_close(&scene->rig);
}

static void plant(struct scene *scene, const char *what)
{
    if (strcmp(what, "cpu") == 0)
        usleep(700000);
    if (strcmp(what, "compile") == 0)
        vkDestroyPipeline(scene->rig.device, rig_pipeline(&scene->rig, "copy", NULL), NULL);
    if (strcmp(what, "resize") == 0)
        make_swapchain(scene);
}

static void print_memory(long frame)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "RssAnon:", strlen("RssAnon:")) == 0)
            printf("frame %ld %s", frame, line);
    if (file)
        fclose(file);
}

void run_frames(char **arguments)
{
    xcb_connection_t *display = getenv("DISPLAY") ? xcb_connect(NULL, NULL) : NULL;
    struct scene scene = {.rig = rig_open(4096, display ? VK_KHR_XCB_SURFACE_EXTENSION_NAME
                                                        : VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME)};
    VkPhysicalDeviceProperties gpu;
    vkGetPhysicalDeviceProperties(scene.rig.gpu, &gpu);
    scene.hitch_groups =
        gpu.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? HITCH_GROUPS : 255 * HITCH_GROUPS;
    make_surface(&scene, display);
    make_swapchain(&scene);
    scene.steady = rig_pipeline(&scene.rig, "spin", "scene");
    scene.bloom = rig_pipeline(&scene.rig, "spin", "bloom");
    for (size_t i = 0; i < IMAGES_MAX; i++)
        scene.drawn[i] = make_semaphore(&scene.rig);
    for (size_t i = 0; i < IN_FLIGHT; i++)
        scene.flights[i] = (struct flight){
            rig_allocate(&scene.rig, VK_COMMAND_BUFFER_LEVEL_PRIMARY),
            rig_fence(&scene.rig, VK_FENCE_CREATE_SIGNALED_BIT), make_semaphore(&scene.rig)};
    long count = strtol(arguments[0], NULL, 10),
         at = arguments[1] ? strtol(arguments[2], NULL, 10) : 0;
    for (long frame = 1; frame <= count; frame++) {
        const char *what = frame == at ? arguments[1] : "";
        plant(&scene, what);
        draw(&scene, &scene.flights[frame % IN_FLIGHT], strcmp(what, "gpu") == 0);
        if (frame % 100000 == 0)
            print_memory(frame);
    }
    take_down(&scene);
}
