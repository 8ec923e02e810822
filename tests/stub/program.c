/* Programs. Nothing is compiled: a binary is the source, and a source with `#error` fails. */
#include "stub.h"

typedef void(CL_CALLBACK *ProgramCallback)(cl_program, void *);

static bool links_fail;

static void append(char **text, const char *more, size_t length) {
    size_t end = *text ? strlen(*text) : 0;
    *text = realloc(*text, end + length + 1);
    memcpy(*text + end, more, length);
    (*text)[end + length] = 0;
}

static void set_outcome(cl_program program, cl_build_status status, cl_program_binary_type type, const char *options,
                        const char *log) {
    program->executable = type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    ANSWER(program, CL_PROGRAM_BUILD_STATUS, cl_build_status, status);
    ANSWER(program, CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, type);
    set_text(program, CL_PROGRAM_BUILD_OPTIONS, options ? options : "");
    set_text(program, CL_PROGRAM_BUILD_LOG, log);
}

static void describe_kernels(cl_program program) {
    char *names = strdup("");
    size_t count = 0, length;
    for (const char *name = program->source; (name = next_kernel(name, &length)); count++) {
        append(&names, ";", count > 0);
        append(&names, name, length);
    }
    ANSWER(program, CL_PROGRAM_NUM_KERNELS, size_t, count);
    set_text(program, CL_PROGRAM_KERNEL_NAMES, names);
    free(names);
}

/* Takes over `source`. */
static cl_program create_program(cl_context context, char *source) {
    cl_program program = create(PROGRAM, sizeof *program, context);
    program->source = source;
    size_t count = context->devices.length, sizes[count];
    for (size_t at = 0; at < count; at++) sizes[at] = strlen(source);
    ANSWER(program, CL_PROGRAM_CONTEXT, cl_context, context);
    ANSWER(program, CL_PROGRAM_NUM_DEVICES, cl_uint, count);
    set_answer(program, CL_PROGRAM_DEVICES, context->devices.items, count * sizeof(cl_device_id));
    set_answer(program, CL_PROGRAM_BINARY_SIZES, sizes, sizeof sizes);
    set_answer(program, CL_PROGRAM_IL, NULL, 0);
    set_text(program, CL_PROGRAM_SOURCE, source);
    describe_kernels(program);
    set_outcome(program, CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE, NULL, "");
    return program;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), context, count, strings, lengths);
    if (!use(context, CONTEXT) || !require(count && strings, CL_INVALID_VALUE)) return NULL;
    char *source = NULL;
    /* A length of 0 means "up to the terminator", also for an empty string that has none. */
    for (cl_uint at = 0; at < count; at++)
        append(&source, strings[at], lengths && lengths[at] ? lengths[at] : strlen(strings[at]));
    return create_program(context, source);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), context, count, devices, lengths, binaries, statuses);
    if (!use(context, CONTEXT) || !use_all(count, devices, DEVICE) ||
        !require(count && lengths && binaries, CL_INVALID_VALUE))
        return NULL;
    for (cl_uint at = 0; at < count; at++) {
        bool valid = require(lengths[at] && binaries[at], CL_INVALID_VALUE) &&
                     require(!memchr(binaries[at], 0, lengths[at]), CL_INVALID_BINARY);
        if (statuses) statuses[at] = valid ? CL_SUCCESS : call.status;
    }
    return call.status ? NULL : create_program(context, strndup((const char *)binaries[0], lengths[0]));
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count, const cl_device_id *devices,
                                             const char *names, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 2), context, count, devices, names);
    if (!use(context, CONTEXT) || !use_all(count, devices, DEVICE) || !require(count && names, CL_INVALID_VALUE))
        return NULL;
    char *source = strdup("");
    for (size_t length; (length = strcspn(names, ";")); names += length + (names[length] == ';')) {
        append(&source, "kernel void ", strlen("kernel void "));
        append(&source, names, length);
        append(&source, "();", 3);
    }
    cl_program program = create_program(context, source);
    set_outcome(program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, NULL, "");
    return program;
}

cl_program create_program_from_il(cl_context context, const void *il, size_t length) {
    if (!use(context, CONTEXT) || !require(il && length, CL_INVALID_VALUE)) return NULL;
    cl_program program = create_program(context, strndup(il, length));
    set_answer(program, CL_PROGRAM_IL, il, length);
    return program;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *status_out) {
    ENTER_CREATING(CORE(2, 1), context, il, length);
    return create_program_from_il(context, il, length);
}

/* As in real drivers, the callback also runs when the build fails and the call returns an error. */
static void build(cl_program program, cl_program_binary_type type, const char *options, const char *error,
                  cl_int failure, ProgramCallback notify, void *user_data) {
    if (require(!error, failure)) set_outcome(program, CL_BUILD_SUCCESS, type, options, "");
    else set_outcome(program, CL_BUILD_ERROR, CL_PROGRAM_BINARY_TYPE_NONE, options, error);
    if (notify) schedule(object_callback(UNTYPED(notify), program, user_data));
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      ProgramCallback notify, void *user_data) {
    ENTER(CORE(1, 0), program, count, devices, options, notify, user_data);
    if (use(program, PROGRAM) && use_all(count, devices, DEVICE) && require(notify || !user_data, CL_INVALID_VALUE))
        build(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, options, strstr(program->source, "#error"),
              CL_BUILD_PROGRAM_FAILURE, notify, user_data);
    return call.status;
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                        cl_uint header_count, const cl_program *headers, const char **header_names,
                        ProgramCallback notify, void *user_data) {
    ENTER(CORE(1, 2), program, count, devices, options, header_count, headers, header_names, notify, user_data);
    bool valid = use(program, PROGRAM) && use_all(count, devices, DEVICE) && use_all(header_count, headers, PROGRAM) &&
                 require(!header_count == !header_names && (notify || !user_data), CL_INVALID_VALUE);
    for (cl_uint at = 0; valid && at < header_count; at++) valid = require(strlen(header_names[at]), CL_INVALID_VALUE);
    if (valid)
        build(program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, options, strstr(program->source, "#error"),
              CL_COMPILE_PROGRAM_FAILURE, notify, user_data);
    return call.status;
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
                         cl_uint input_count, const cl_program *inputs, ProgramCallback notify, void *user_data,
                         cl_int *status_out) {
    ENTER_CREATING(CORE(1, 2), context, count, devices, options, input_count, inputs, notify, user_data);
    if (!use(context, CONTEXT) || !use_all(count, devices, DEVICE) || !use_all(input_count, inputs, PROGRAM) ||
        !require(input_count && (notify || !user_data), CL_INVALID_VALUE))
        return NULL;
    char *source = NULL;
    for (cl_uint at = 0; at < input_count; at++) append(&source, inputs[at]->source, strlen(inputs[at]->source));
    cl_program program = create_program(context, source);
    build(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, options, links_fail ? "undefined reference" : NULL,
          CL_LINK_PROGRAM_FAILURE, notify, user_data);
    return program;
}

RETAIN_AND_RELEASE(extern, Program, cl_program, PROGRAM, CORE(1, 0))

static bool write_binaries(cl_program program, size_t capacity, char **targets, size_t *size_out) {
    size_t count = context_of(program)->devices.length;
    if (targets && !require(capacity >= count * sizeof *targets, CL_INVALID_VALUE)) return false;
    for (size_t at = 0; targets && at < count; at++)
        if (targets[at]) memcpy(targets[at], program->source, strlen(program->source));
    if (size_out) *size_out = count * sizeof *targets;
    return true;
}

cl_int clGetProgramInfo(cl_program program, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), program, QUERY);
    if (name == CL_PROGRAM_BINARIES)
        return STATUS(use(program, PROGRAM) && write_binaries(program, capacity, value, size_out));
    return STATUS(answer_counted(program, PROGRAM, CL_PROGRAM_REFERENCE_COUNT, QUERY));
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), program, device, QUERY);
    return STATUS(use(program, PROGRAM) && use(device, DEVICE) && answer(program, QUERY));
}

cl_int clSetProgramReleaseCallback(cl_program program, ProgramCallback notify, void *user_data) {
    ENTER(CORE(2, 2), program, notify, user_data);
    return STATUS(add_destructor(program, PROGRAM, UNTYPED(notify), user_data));
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size, const void *value) {
    ENTER(CORE(2, 2), program, id, size, value);
    return STATUS(use(program, PROGRAM) && require(size && value, CL_INVALID_VALUE));
}

void stub_fail_links(bool fail) {
    CONTROL;
    links_fail = fail;
}
