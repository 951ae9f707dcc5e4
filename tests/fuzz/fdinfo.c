/* What a DRM driver prints in fdinfo. */
#include "source/monitor/fdinfo.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fdinfo info;
    fdinfo_parse(&info, (const char *)data, size);
    PROMISE(info.engine_count <= ENGINES_MAX && info.region_count <= REGIONS_MAX);
    for (const struct fdinfo_engine *engine = info.engines;
         engine < info.engines + info.engine_count; engine++)
        PROMISE(engine->capacity > 0 && memchr(engine->name, '\0', sizeof engine->name));
    return 0;
}
