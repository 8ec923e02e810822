/* What the files of the stub driver share. See README.md.
 *
 * A helper that can refuse a call returns false or NULL and leaves the error code in
 * `call.status`, so it serves both the commands that return a code and those that store it. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "control.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { MAX_ALLOCATION = 1 << 28, BASE_ALIGNMENT = 128, DEVICE_TIME = 1000, HOST_TIME = 2000 };

/* list.c: growing arrays of pointers. */

typedef struct {
    void **items;
    size_t length;
} List;

#define EACH(type, item, list) \
    for (size_t item##_at = 0, item##_go = 1; item##_go && item##_at < (list).length; item##_at++) \
        for (type item = (item##_go = 0, (list).items[item##_at]); !item##_go; item##_go = 1)

void push(List *list, void *item);
bool contains(List list, const void *item);
void remove_item(List *list, const void *item);
void clear(List *list);
void *duplicate(const void *bytes, size_t size);
#define BOXED(type, ...) ((type *)duplicate(&(type){__VA_ARGS__}, sizeof(type)))

/* ledger.c: objects, their reference counts, and the caller's faults. */

typedef struct Object {
    Kind kind;
    cl_uint references; /* the application's */
    cl_uint holds;      /* the driver's own: children, pending work, pending callbacks */
    bool permanent;     /* platforms and root devices */
    bool destroyed;     /* never freed, so that a stale handle is recognised */
    cl_platform_id platform;
    struct Object *parent;
    List answers;
    List destructors;
    void (*destroy)(void *object);
} Object;

extern List objects;

void *create(Kind kind, size_t size, void *parent);
bool use(const void *handle, Kind kind);
bool use_all(cl_uint count, const void *handles, Kind kind);
bool retain(void *handle, Kind kind);
bool release(void *handle, Kind kind);
void hold(void *object);
void let_go(void *object);
void disown(void *object);
bool fault(Misuse misuse, Kind kind, cl_int status);

/* entry.c: what every command does first and last. */

/* What a platform must offer for a command to be called on it. Revision 0 stands for any. */
typedef struct {
    cl_version version;
    const char *extension;
    cl_version revision;
} Needs;

#define CORE(major, minor) ((Needs){.version = CL_MAKE_VERSION(major, minor, 0)})
#define EXTENSION(name, at) ((Needs){.extension = name, .revision = at})

typedef struct {
    const char *command;
    Needs needs;
    cl_int status;
    cl_int *status_out;
    cl_platform_id platform; /* that of the first object used */
    List used;
} CurrentCall;

extern _Thread_local CurrentCall call;

bool lock(const char *command);
bool enter(const char *command, Needs needs, cl_int *status_out, size_t count, const uint64_t *arguments);
void leave(bool *entered);
bool await_other_threads(void);
bool require(bool condition, cl_int otherwise);

#define WORD(x) (uint64_t)(x)
#define WORDS_1(x) WORD(x)
#define WORDS_2(x, ...) WORD(x), WORDS_1(__VA_ARGS__)
#define WORDS_3(x, ...) WORD(x), WORDS_2(__VA_ARGS__)
#define WORDS_4(x, ...) WORD(x), WORDS_3(__VA_ARGS__)
#define WORDS_5(x, ...) WORD(x), WORDS_4(__VA_ARGS__)
#define WORDS_6(x, ...) WORD(x), WORDS_5(__VA_ARGS__)
#define WORDS_7(x, ...) WORD(x), WORDS_6(__VA_ARGS__)
#define WORDS_8(x, ...) WORD(x), WORDS_7(__VA_ARGS__)
#define WORDS_9(x, ...) WORD(x), WORDS_8(__VA_ARGS__)
#define WORDS_10(x, ...) WORD(x), WORDS_9(__VA_ARGS__)
#define WORDS_11(x, ...) WORD(x), WORDS_10(__VA_ARGS__)
#define WORDS_12(x, ...) WORD(x), WORDS_11(__VA_ARGS__)
#define WORDS_13(x, ...) WORD(x), WORDS_12(__VA_ARGS__)
#define WORDS_14(x, ...) WORD(x), WORDS_13(__VA_ARGS__)
#define PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) WORDS_##count
#define WORDS(...) PICK(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)

#define UNTIL_RETURN __attribute__((cleanup(leave))) bool entered
#define BEGIN(needs, status_out, ...) \
    const uint64_t words[] = {WORDS(__VA_ARGS__)}; \
    UNTIL_RETURN = enter(__func__, needs, status_out, LENGTH(words), words)

/* The first statement of a command that returns a code; of one that returns a pointer; and of a
 * control function. Each holds the driver's lock until the function returns. */
#define ENTER(needs, ...) \
    BEGIN(needs, NULL, __VA_ARGS__); \
    if (!entered) return call.status
#define ENTER_CREATING(needs, ...) \
    BEGIN(needs, status_out, __VA_ARGS__, status_out); \
    if (!entered) return NULL
#define CONTROL UNTIL_RETURN = lock(__func__)

/* Takes `steps`, a chain of helpers, and gives the code that they leave. */
#define STATUS(steps) ((void)(steps), call.status)

#define RETAIN_AND_RELEASE(linkage, Name, type, kind, needs) \
    linkage cl_int clRetain##Name(type handle) { \
        ENTER(needs, handle); \
        return STATUS(retain(handle, kind)); \
    } \
    linkage cl_int clRelease##Name(type handle) { \
        ENTER(needs, handle); \
        return STATUS(release(handle, kind)); \
    }

/* query.c: an object is told its answers when it is made, and a test can overrule any. */

#define QUERY_PARAMETERS cl_uint name, size_t capacity, void *value, size_t *size_out
#define QUERY name, capacity, value, size_out
#define ANSWER(object, name, type, ...) set_answer(object, name, &(type){__VA_ARGS__}, sizeof(type))

void set_answer(void *object, cl_uint name, const void *bytes, size_t size);
void set_text(void *object, cl_uint name, const char *text);
void set_properties(void *object, cl_uint name, const cl_ulong *properties);
cl_ulong property(const cl_ulong *properties, cl_ulong key, cl_ulong otherwise);
bool answer(void *object, QUERY_PARAMETERS);
bool answer_counted(void *handle, Kind kind, cl_uint reference_count_name, QUERY_PARAMETERS);
bool list_out(const void *items, size_t item_size, cl_uint count, cl_uint capacity, void *out, cl_uint *count_out);

/* callback.c: callbacks run once the lock is given up, at the time that the test chose. */

typedef struct Callback {
    void (*invoke)(const struct Callback *);
    void (*function)(void);
    void *object;
    void *user_data;
    cl_int status;
    List pointers;
} Callback;

Callback *object_callback(void (*function)(void), void *object, void *user_data);
bool add_destructor(void *handle, Kind kind, void (*function)(void), void *user_data);
void schedule(Callback *callback);
void run_due_callbacks(void);
#define UNTYPED(function) ((void (*)(void))(function))

/* platform.c and device.c */

struct _cl_platform_id {
    Object object;
    size_t index;
    cl_version version;
    List extensions; /* of cl_name_version */
    List devices;
};

void add_default_platform(void);
bool offers(cl_platform_id platform, Needs needs);
bool use_platform(cl_platform_id *platform);
void describe_platform_or_device(void *object, cl_uint version_name, cl_uint extensions_name);
cl_device_id create_device(void *parent);
bool partition(cl_device_id device, const cl_device_partition_property *properties, cl_uint capacity,
               cl_device_id *out, cl_uint *count_out);
List devices_of_type(cl_platform_id platform, cl_device_type type);

/* context.c and queue.c */

typedef void(CL_CALLBACK *ErrorCallback)(const char *, const void *, size_t, void *);

struct _cl_context {
    Object object;
    List devices;
    ErrorCallback on_error;
    void *user_data;
};

struct _cl_command_queue {
    Object object;
    cl_command_queue_properties properties;
};

cl_context context_of(void *object);
cl_command_queue create_queue(cl_context context, cl_device_id device, const cl_queue_properties *properties);

/* work.c and event.c: enqueued commands, which take effect only when they are completed. */

struct _cl_event {
    Object object;
    cl_int status;
    List callbacks;
};

/* Where a box of bytes lies. */
typedef struct {
    char *start;
    size_t row_pitch, slice_pitch;
} View;

typedef struct Work {
    cl_command_type type;
    bool blocking;
    void (*run)(struct Work *);
    View to, from;
    size_t region[3]; /* bytes, rows, slices */
    void *data;       /* owned: a fill's pattern or a native kernel's arguments */
    size_t data_size;
    void *subject;
    cl_command_queue queue;
    cl_event event;
    List held;
} Work;

#define WAIT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event_out
#define WAITS wait_count, wait_list, event_out

bool submit(cl_command_queue queue, Work work, WAIT_PARAMETERS);
bool wait_for(cl_event event);
bool finish(const void *queue_or_context);
cl_event create_event(void *parent, cl_command_type type, cl_int status);
void set_status(cl_event event, cl_int status);
void run_ready_work(void);
bool is_in_use(const void *object);

/* memory.c, image.c, view.c and mapping.c */

struct _cl_mem {
    Object object;
    cl_mem_object_type type;
    cl_mem_flags flags;
    View view;
    size_t size;
    size_t pixel_size;
    size_t extent[3]; /* in pixels; layers count as the last dimension */
};

cl_mem create_memory(void *parent, cl_mem_object_type type, cl_mem_flags flags, size_t size, char *storage);
cl_mem create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     void *host);
bool check_host_pointer(cl_mem_flags flags, const void *host);
void *poisoned(size_t size);
size_t span(View view, const size_t region[3]);
bool view_of_range(View *view, cl_mem buffer, size_t offset, size_t size);
bool view_of_rectangle(View *view, cl_mem buffer, void *host, const size_t *origin, const size_t *region,
                       size_t row_pitch, size_t slice_pitch);
bool view_of_image(View *view, size_t bytes[3], cl_mem image, const size_t *origin, const size_t *region);
bool view_of_pixels(View *view, cl_mem image, const void *host, const size_t bytes[3], size_t row_pitch,
                    size_t slice_pitch);
bool set_region(Work *work, const size_t *region);
void run_copy(Work *work);
bool set_fill(Work *work, const void *pattern, size_t pattern_size);
bool overlap(const char *one, size_t one_size, const char *other, size_t other_size);
bool check_box_unmapped(View view, const size_t region[3], bool writing);
bool check_unmapped(const char *start, size_t size, bool writing);
bool map_in_place(cl_command_queue queue, Work work, cl_map_flags flags, WAIT_PARAMETERS);
bool unmap(cl_command_queue queue, cl_command_type type, const void *owner, void *pointer, WAIT_PARAMETERS);

/* allocation.c: the memory behind SVM and Intel's USM. */

typedef struct {
    Object object;
    char *start;
    size_t size;
} Allocation;

Allocation *allocate(cl_context context, size_t size, size_t alignment);
Allocation *allocation_at(const void *pointer);
bool use_pointer(const void *pointer, size_t size, bool may_be_host);
bool free_allocation(void *pointer);
bool copy_pointers(cl_command_queue queue, Work work, void *to, const void *from, size_t size, WAIT_PARAMETERS);
bool fill_pointer(cl_command_queue queue, Work work, void *to, const void *pattern, size_t pattern_size, size_t size,
                  WAIT_PARAMETERS);

/* program.c, kernel.c and launch.c */

struct _cl_program {
    Object object;
    char *source;
    bool executable;
};

cl_program create_program_from_il(cl_context context, const void *il, size_t length);
const char *next_kernel(const char *source, size_t *name_length);
bool set_pointer_argument(cl_kernel kernel, cl_uint index, const void *pointer);
bool use_for_launch(cl_kernel kernel, Launch *launch);
bool suggest_local_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, size_t *local);

/* extension.c, minimal.c, sharing.c, usm.c and command_buffer.c. Each table ends with an empty entry. */

typedef struct {
    const char *name;
    void *address;
} Command;

#define COMMAND(name) \
    { #name, (void *)name }
#define COMMAND_BUFFER_REVISION CL_MAKE_VERSION(0, 9, 8)

extern const Command minimal_commands[], sharing_commands[], usm_commands[], command_buffer_commands[], vendor_commands[];
void *host_allocator_of(cl_platform_id platform);
