/* Platforms: their versions, extensions and revisions. */
#include "stub.h"

enum { PLATFORM_NOT_FOUND = -1001 };

static List platforms;
static bool configured;

static bool lists(cl_platform_id platform, const char *name, cl_version revision) {
    EACH (cl_name_version *, extension, platform->extensions)
        if (!strcmp(extension->name, name)) return !revision || extension->version == revision;
    return false;
}

bool offers(cl_platform_id platform, Needs needs) {
    bool is_gl = needs.extension && !strcmp(needs.extension, "cl_khr_gl_sharing");
    if (is_gl && lists(platform, "cl_APPLE_gl_sharing", 0)) return true;
    return needs.extension ? lists(platform, needs.extension, needs.revision) : platform->version >= needs.version;
}

/* Platforms and devices give their version and extensions alike, under different names. */
void describe_platform_or_device(void *object, cl_uint version_name, cl_uint extensions_name) {
    cl_platform_id platform = ((Object *)object)->platform;
    size_t count = platform->extensions.length;
    char version[32], *names = calloc(count + 1, CL_NAME_VERSION_MAX_NAME_SIZE);
    cl_name_version *extensions = calloc(count + 1, sizeof *extensions);

    sprintf(version, "OpenCL %u.%u stub", CL_VERSION_MAJOR(platform->version), CL_VERSION_MINOR(platform->version));
    set_text(object, version_name, version);
    for (size_t at = 0; at < count; at++) {
        extensions[at] = *(cl_name_version *)platform->extensions.items[at];
        strcat(strcat(names, at ? " " : ""), extensions[at].name);
    }
    set_text(object, extensions_name, names);

    if (offers(platform, CORE(3, 0)) || lists(platform, "cl_khr_extended_versioning", 0)) {
        bool is_platform = object == platform;
        ANSWER(object, is_platform ? CL_PLATFORM_NUMERIC_VERSION : CL_DEVICE_NUMERIC_VERSION, cl_version,
               platform->version);
        set_answer(object, is_platform ? CL_PLATFORM_EXTENSIONS_WITH_VERSION : CL_DEVICE_EXTENSIONS_WITH_VERSION,
                   extensions, count * sizeof *extensions);
    }
    free(names);
    free(extensions);
}

static void add_platform(const char *name, cl_version version, cl_uint devices, size_t extension_count,
                         const char *const *extensions, const cl_version *revisions) {
    if (platforms.length == MAX_PLATFORMS) abort();
    cl_platform_id platform = create(PLATFORM, sizeof *platform, NULL);
    platform->object.platform = platform;
    platform->object.permanent = true;
    platform->index = platforms.length;
    platform->version = version;
    for (size_t at = 0; at < extension_count; at++) {
        cl_name_version *extension = BOXED(cl_name_version, .version = revisions[at]);
        snprintf(extension->name, sizeof extension->name, "%s", extensions[at]);
        push(&platform->extensions, extension);
    }
    set_text(platform, CL_PLATFORM_NAME, name);
    set_text(platform, CL_PLATFORM_VENDOR, "clbind");
    set_text(platform, CL_PLATFORM_PROFILE, "FULL_PROFILE");
    ANSWER(platform, CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 1);
    describe_platform_or_device(platform, CL_PLATFORM_VERSION, CL_PLATFORM_EXTENSIONS);
    while (devices--) push(&platform->devices, create_device(platform));
    push(&platforms, platform);
    configured = true;
}

void add_default_platform(void) {
    static const char *const extensions[] = {
        "cl_khr_command_buffer", "cl_intel_unified_shared_memory",   "cl_khr_create_command_queue",
        "cl_khr_il_program",     "cl_khr_suggested_local_work_size", "cl_khr_gl_sharing",
    };
    const cl_version first = CL_MAKE_VERSION(1, 0, 0);
    const cl_version revisions[] = {COMMAND_BUFFER_REVISION, first, first, first, first, first};
    if (!configured) add_platform("Stub", CL_MAKE_VERSION(3, 0, 0), 1, LENGTH(extensions), extensions, revisions);
}

/* As `use`, but null stands for the first platform. */
bool use_platform(cl_platform_id *platform) {
    if (!*platform && platforms.length) *platform = platforms.items[0];
    return use(*platform, PLATFORM);
}

void stub_clear_platforms(void) {
    CONTROL;
    clear(&platforms);
    configured = true;
}

void stub_add_platform(const char *name, uint32_t version, uint32_t devices, size_t extension_count,
                       const char *const *extensions, const uint32_t *revisions) {
    CONTROL;
    add_platform(name, version, devices, extension_count, extensions, revisions);
}

void stub_keep_extensions_to_first_device(void) {
    CONTROL;
    EACH (cl_platform_id, platform, platforms) {
        set_text(platform, CL_PLATFORM_EXTENSIONS, "");
        for (size_t at = 1; at < platform->devices.length; at++)
            set_text(platform->devices.items[at], CL_DEVICE_EXTENSIONS, "");
    }
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *out, cl_uint *count_out) {
    ENTER(CORE(1, 0), capacity, out, count_out);
    return STATUS(list_out(platforms.items, sizeof *out, platforms.length, capacity, out, count_out) &&
                  require(platforms.length, PLATFORM_NOT_FOUND));
}

cl_int clGetPlatformInfo(cl_platform_id platform, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), platform, QUERY);
    return STATUS(use_platform(&platform) && answer(platform, QUERY));
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    ENTER(CORE(1, 2), platform);
    return STATUS(use(platform, PLATFORM));
}

cl_int clUnloadCompiler(void) {
    UNTIL_RETURN = enter(__func__, CORE(1, 0), NULL, 0, NULL);
    return call.status;
}
