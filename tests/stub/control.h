/* How a test steers and inspects the driver. tests/support/stub/control.rs mirrors this file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { POISON = 0xA5, MAX_PLATFORMS = 4, MAX_ARGUMENTS = 16, MAX_ARGUMENT_SIZE = 128 };

typedef enum {
    PLATFORM,
    DEVICE,
    CONTEXT,
    QUEUE,
    MEMORY,
    SAMPLER,
    PROGRAM,
    KERNEL,
    EVENT,
    COMMAND_BUFFER,
    SEMAPHORE,
    ACCELERATOR,
    ALLOCATION,
    MAPPING,
} Kind;

typedef enum {
    INVALID_HANDLE,
    OVER_RELEASE,
    USE_AFTER_RELEASE,
    UNSUPPORTED,
    MIXED_PLATFORMS,
    OUT_OF_BOUNDS,
    USE_WHILE_MAPPED,
    DEADLOCK,
} Misuse;

typedef enum { INLINE, LATE, REPEATED, NEVER } Timing;

typedef struct {
    const char *command;
    Misuse misuse;
    Kind kind;
} Fault;

typedef struct {
    const char *command;
    size_t count;
    uint64_t arguments[MAX_ARGUMENTS];
} Call;

typedef struct {
    const void *handle;
    Kind kind;
    uint32_t references;
} Live;

typedef struct {
    size_t size;
    unsigned char bytes[MAX_ARGUMENT_SIZE];
} Argument;

typedef struct {
    size_t dimensions, offset[3], global[3], local[3];
    size_t argument_count;
    Argument arguments[MAX_ARGUMENTS];
} Launch;

typedef struct {
    const void *bytes;
    size_t length;
    size_t announced; /* the size given when only the size is asked for */
    size_t reported;  /* the size given along with the bytes */
    int32_t status;
} Reply;

/* Before the first command. Without these there is one 3.0 platform with every extension. */
void stub_clear_platforms(void);
void stub_keep_extensions_to_first_device(void);
void stub_add_platform(const char *name, uint32_t version, uint32_t devices, size_t extension_count,
                       const char *const *extensions, const uint32_t *revisions);

/* A null command stands for any that does not give something up, and name 0 for any query. */
void stub_fail(const char *command, size_t after, size_t times, int32_t status);
void stub_recover(void);
void stub_reply(const char *command, uint32_t name, const Reply *reply);
void stub_overcount(const char *command, uint32_t extra);
void stub_unresolve(const char *command);
void stub_fail_links(bool fail);
void stub_misalign_mappings(bool misalign);
void stub_complete_at_once(bool at_once);
void stub_time_callbacks(Timing timing);

/* Status 0 runs the pending work; a negative one ends it with that error. */
void stub_complete(int32_t status);
void stub_run_callbacks(void);
void stub_report_error(const char *text, const void *details, size_t size);

/* Each copies out the record at `index`, and is false past the last. */
bool stub_call(size_t index, Call *out);
bool stub_fault(size_t index, Fault *out);
bool stub_live(size_t index, Live *out);
bool stub_launch(size_t index, Launch *out);
size_t stub_pending(void);
