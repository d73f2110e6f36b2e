// A MOCK of NVIDIA's driver, for machines with no card. It runs no kernel and measures nothing.
//
// It asks of the system what the real driver is known to ask, holds its caller to the order that
// the driver's documentation requires, and prints a line on stderr for each piece of work. A kernel
// fails with error N if its name holds `fails_N`, and a module if it holds `refused_N`.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NOT_INITIALIZED = 3,
  NO_DEVICE = 100,
  INVALID_CONTEXT = 201,
  JIT_COMPILER_NOT_FOUND = 221,
  OPERATING_SYSTEM = 304,
  NOT_FOUND = 500,
  NOT_READY = 600,
  ALREADY_REGISTERED = 712,
  NOT_REGISTERED = 713,
};

#define MEMORY ((size_t)1 << 30)
// Set in an address on the device, so that the host crashes if it reads one.
#define ON_DEVICE ((uintptr_t)1 << 62)
#define HOST(address) ((void *)((address) & ~ON_DEVICE))
#define REQUIRE(condition, error) if (!(condition)) return error
// After a kernel's fault, every call in its context fails.
#define IN_CONTEXT REQUIRE(current, INVALID_CONTEXT); REQUIRE(!fault, fault)

static pid_t started_in;
static _Thread_local void *current;
static int wake_up, pending_error, fault, is_busy;
static unsigned allowed_shared;

// The blocks that have been allocated, and the host's ranges that have been registered.
enum { ROOM = 4096 };
static struct range { uintptr_t start, end; } blocks[ROOM], registered[ROOM];

static struct range *overlapping(struct range *all, uintptr_t start, size_t bytes) {
  for (struct range *it = all; it < all + ROOM; it++)
    if (it->start < start + bytes && start < it->end)
      return it;
  return NULL;
}

static int add(struct range *all, uintptr_t start, size_t bytes) {
  for (struct range *it = all; it < all + ROOM; it++)
    if (!it->end)
      return *it = (struct range){start, start + bytes}, 0;
  return OUT_OF_MEMORY;
}

static int drop(struct range *all, uintptr_t start) {
  struct range *it = overlapping(all, start, 1);
  return it && it->start == start && (*it = (struct range){0}, 1);
}

// A range that begins in a block, or in what is registered, must end there.
static int is_whole(uintptr_t address, size_t bytes) {
  uintptr_t start = (uintptr_t)HOST(address);
  struct range *it = overlapping(blocks, start, 1) ?: overlapping(registered, start, 1);
  return it ? start + bytes <= it->end : address && !(address & ON_DEVICE);
}

static int can_open(const char *path, int flags) {
  int file = open(path, flags);
  return file >= 0 && close(file) == 0;
}

// Each time it is woken, it says whether it can still make a socket.
static void *serve(void *unused) {
  for (eventfd_t count; poll(&(struct pollfd){wake_up, POLLIN, 0}, 1, -1) == 1;) {
    eventfd_read(wake_up, &count);
    fprintf(stderr, "thread %s\n", socket(AF_UNIX, SOCK_STREAM, 0) < 0 ? "confined" : "free");
    __atomic_store_n(&is_busy, 0, __ATOMIC_RELEASE);
  }
  return unused;
}

int cuInit(unsigned flags) {
  // The real driver is of no use in a fork of a process that has started it.
  if (started_in)
    return started_in == getpid() ? 0 : NOT_INITIALIZED;
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  REQUIRE(!flags && (!visible || *visible), NO_DEVICE);
  int reserve = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  pthread_t thread;
  char name[64];
  REQUIRE(mmap(NULL, (size_t)1 << 40, PROT_NONE, reserve, -1, 0) != MAP_FAILED, OUT_OF_MEMORY);
  snprintf(name, sizeof name, "/proc/self/task/%d/comm", gettid());
  // A container may have no /sys. The sandbox would refuse it with another error.
  REQUIRE(can_open("/sys/devices", O_RDONLY) || errno == ENOENT, OPERATING_SYSTEM);
  REQUIRE(can_open(name, O_WRONLY | O_TRUNC) && can_open("/proc/sys/vm/mmap_min_addr", O_RDONLY) &&
              socket(AF_UNIX, SOCK_SEQPACKET, 0) >= 0 &&
              memfd_create("mock", 0) >= 0 && (wake_up = eventfd(0, 0)) >= 0 &&
              pthread_create(&thread, NULL, serve, NULL) == 0,
          OPERATING_SYSTEM);
  started_in = getpid();
  return 0;
}

int cuGetErrorName(int code, const char **name) {
  static _Thread_local char text[32];
  snprintf(text, sizeof text, "MOCK_ERROR_%d", code);
  return *name = text, 0;
}

int cuGetErrorString(int code, const char **text) { return *text = code ? "mock failure" : "", 0; }
int cuDriverGetVersion(int *version) { return *version = 12040, 0; }
int cuDeviceGet(int *device, int at) { return *device = at, started_in ? 0 : NOT_INITIALIZED; }
int cuDeviceGetName(char *name, int size) { return snprintf(name, size, "Mock, not a card"), 0; }
int cuDeviceTotalMem_v2(size_t *bytes) { return *bytes = MEMORY, 0; }

// It is an sm_86, with 99 KiB of shared memory for a block.
int cuDeviceGetAttribute(int *value, int which) {
  *value = which == 75 ? 8 : which == 76 ? 6 : which == 97 ? 101376 : 0;
  return *value ? 0 : INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(void **context) { return *context = &started_in, 0; }
int cuCtxSetCurrent(void *context) { return current = context, 0; }
int cuCtxPushCurrent_v2(void *context) { return current = context, 0; }
int cuCtxPopCurrent_v2(void **context) { return *context = current, current = NULL, 0; }

// The real one learns of a fault only here.
int cuCtxSynchronize(void) {
  IN_CONTEXT;
  return fault = pending_error;
}

int cuStreamSynchronize(void) { return cuCtxSynchronize(); }

static int code_after(const char *text, const char *marker) {
  const char *found = strstr(text, marker);
  return found ? atoi(found + strlen(marker)) : 0;
}

int cuModuleLoadDataEx(char **module, const char *ptx, unsigned count, int *options, char **log) {
  IN_CONTEXT;
  REQUIRE(dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_NOW), JIT_COMPILER_NOT_FOUND);
  int code = code_after(ptx, ".target sm_") > 86 ? 218 : code_after(ptx, "refused_");
  if (code && count == 2 && options[0] == 5 && options[1] == 6)
    snprintf(log[0], (size_t)log[1], "the mock's log");
  REQUIRE(!code, code);
  // CUDA 12.4 knows PTX up to 8.4.
  const char *version = strstr(ptx, ".version ");
  REQUIRE(version && atof(version + strlen(".version ")) < 8.45, 222);
  fprintf(stderr, "load sm_%d\n", code_after(ptx, ".target sm_"));
  return *module = strdup(ptx), 0;
}

int cuModuleLoadData(char **to, const char *ptx) { return cuModuleLoadDataEx(to, ptx, 0, 0, 0); }

int cuModuleGetFunction(const char **kernel, const char *ptx, const char *name) {
  char entry[512];
  snprintf(entry, sizeof entry, ".entry %s(", name);
  return *kernel = name, strstr(ptx, entry) ? 0 : NOT_FOUND;
}

int cuFuncSetAttribute(void *kernel, int which, int value) {
  fprintf(stderr, "allow %d\n", value);
  REQUIRE(kernel && which == 8 && value <= 101376, INVALID_VALUE);
  return allowed_shared = value, 0;
}

int cuLaunchKernel(const char *kernel, unsigned x, unsigned y, unsigned z, unsigned i, unsigned j,
                   unsigned k, unsigned shared_bytes, void *stream, void **parameters) {
  IN_CONTEXT;
  REQUIRE(x && y && z && i && j && k && !stream && parameters, INVALID_VALUE);
  REQUIRE(x <= INT32_MAX && y <= 65535 && z <= 65535, INVALID_VALUE);
  REQUIRE(i <= 1024 && j <= 1024 && k <= 64 && i * j * k <= 1024, INVALID_VALUE);
  REQUIRE(shared_bytes <= 48 << 10 || shared_bytes <= allowed_shared, INVALID_VALUE);
  fprintf(stderr, "launch %u,%u,%u %u,%u,%u %u\n", x, y, z, i, j, k, shared_bytes);
  pending_error = code_after(kernel, "fails_");
  if (strstr(kernel, "prints"))
    printf("%d from the device\n", *(int *)parameters[0]);
  if (strstr(kernel, "wakes")) {
    is_busy = 1;
    eventfd_write(wake_up, 1);
    while (__atomic_load_n(&is_busy, __ATOMIC_ACQUIRE))
      usleep(1000);
  }
  return 0;
}

// An event holds whether it has been recorded. Any two are a millisecond apart.
int cuEventCreate(int **event) { return *event = calloc(1, sizeof(int)), 0; }
int cuEventRecord(int *event) { return *event = 1, 0; }

int cuEventElapsedTime(float *milliseconds, int *start, int *end) {
  REQUIRE(*start && *end, NOT_READY);
  return *start = *end = 0, *milliseconds = 1, 0;
}

int cuMemAllocManaged(void **block, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(bytes, INVALID_VALUE);
  REQUIRE(bytes <= MEMORY, OUT_OF_MEMORY);
  // The real one reads its maps, and sends requests of these two kinds to its device files. Here
  // standard input is /dev/null, which knows neither.
  REQUIRE(can_open("/proc/self/maps", O_RDONLY), OPERATING_SYSTEM);
  REQUIRE(ioctl(0, _IOWR('F', 0x2b, int), &(int){0}) == 0 || errno != EACCES, OPERATING_SYSTEM);
  REQUIRE(ioctl(0, 0x30000021, &(int){0}) == 0 || errno != EACCES, OPERATING_SYSTEM);
  fprintf(stderr, "allocate %zu\n", bytes);
  return *block = calloc(1, bytes), add(blocks, (uintptr_t)*block, bytes);
}

int cuMemAlloc_v2(uintptr_t *address, size_t bytes) {
  void *block;
  int code = cuMemAllocManaged(&block, bytes);
  REQUIRE(!code, code);
  return *address = (uintptr_t)block | ON_DEVICE, 0;
}

int cuMemFree_v2(uintptr_t address) {
  IN_CONTEXT;
  REQUIRE(drop(blocks, (uintptr_t)HOST(address)), INVALID_VALUE);
  fputs("free\n", stderr);
  return free(HOST(address)), 0;
}

int cuMemcpy(uintptr_t to, uintptr_t from, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(is_whole(to, bytes) && is_whole(from, bytes), INVALID_VALUE);
  fprintf(stderr, "copy %zu %s\n", bytes, to & ON_DEVICE ? "in" : "out");
  return memmove(HOST(to), HOST(from), bytes), 0;
}

static int fill(uintptr_t to, const void *element, size_t width, size_t count) {
  IN_CONTEXT;
  REQUIRE(overlapping(blocks, (uintptr_t)HOST(to), 1) || overlapping(registered, to, 1),
          INVALID_VALUE);
  REQUIRE(to % width == 0 && is_whole(to, width * count), INVALID_VALUE);
  for (size_t index = 0; index < count; index++)
    memcpy((char *)HOST(to) + index * width, element, width);
  return 0;
}

int cuMemsetD16_v2(uintptr_t to, uint16_t it, size_t count) { return fill(to, &it, 2, count); }
int cuMemsetD32_v2(uintptr_t to, uint32_t it, size_t count) { return fill(to, &it, 4, count); }

int cuMemHostRegister_v2(uintptr_t address, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(address && bytes && !overlapping(blocks, (uintptr_t)HOST(address), bytes), INVALID_VALUE);
  REQUIRE(!overlapping(registered, address, bytes), ALREADY_REGISTERED);
  fprintf(stderr, "register %zu\n", bytes);
  return add(registered, address, bytes);
}

int cuMemHostUnregister(uintptr_t address) {
  IN_CONTEXT;
  return drop(registered, address) ? 0 : NOT_REGISTERED;
}
