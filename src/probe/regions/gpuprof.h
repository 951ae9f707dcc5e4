/*
 * Marks regions of a program for gpuprof. See gpuprof(3).
 * Build with: pkg-config --cflags --libs gpuprof
 */
#ifndef GPUPROF_H
#define GPUPROF_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Regions nest, and each ends on the thread where it began. The name is copied. Outside gpuprof
 * both do nothing. They never fail or change errno, and are not for signal handlers.
 */
void gpuprof_region_begin(const char *name);
void gpuprof_region_end(const char *name);

#ifdef __cplusplus
}

namespace gpuprof
{

/* A region that lasts as long as this object does. So must the name. */
class region
{
  public:
    explicit region(const char *name) : name_(name)
    {
        gpuprof_region_begin(name_);
    }

    ~region()
    {
        gpuprof_region_end(name_);
    }

  private:
    region(const region &);
    region &operator=(const region &);

    const char *name_;
};

} /* namespace gpuprof */
#endif

#endif
