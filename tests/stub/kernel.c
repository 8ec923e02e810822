/* Kernels and their arguments. As in real drivers, a kernel does not retain its arguments. */
#include "stub.h"

typedef enum { BY_VALUE, LOCAL_MEMORY, MEMORY_OBJECT, SAMPLER_OBJECT } Passing;

typedef struct {
    char *declaration;
    Passing passing;
    bool is_set, is_pointer;
    Argument argument;
} Parameter;

struct _cl_kernel {
    Object object;
    const char *name; /* within the program's source */
    cl_uint count;
    Parameter parameters[MAX_ARGUMENTS];
};

/* Finds the next `kernel void name(`, and gives the name. */
const char *next_kernel(const char *source, size_t *name_length) {
    const char *introduction = "kernel void ", *found = strstr(source, introduction);
    if (!found) return NULL;
    found += strlen(introduction);
    *name_length = strcspn(found, " (");
    return found;
}

static Passing passing_of(const char *declaration) {
    if (strchr(declaration, '*')) return strstr(declaration, "local ") ? LOCAL_MEMORY : MEMORY_OBJECT;
    if (strstr(declaration, "sampler_t ")) return SAMPLER_OBJECT;
    return (strstr(declaration, "image") && strstr(declaration, "_t ")) || strstr(declaration, "pipe ") ? MEMORY_OBJECT
                                                                                                        : BY_VALUE;
}

static cl_kernel create_kernel(cl_program program, const char *name) {
    cl_kernel kernel = create(KERNEL, sizeof *kernel, program);
    kernel->name = name;
    const char *rest = name + strcspn(name, "(");
    for (size_t length; *rest && *rest != ')' && kernel->count < MAX_ARGUMENTS; rest += length) {
        length = strcspn(++rest, ",)");
        char *declaration = strndup(rest, length);
        if (length && strcmp(declaration, "void"))
            kernel->parameters[kernel->count++] = (Parameter){declaration, .passing = passing_of(declaration)};
        else free(declaration);
    }
    char *own_name = strndup(name, strcspn(name, " ("));
    set_text(kernel, CL_KERNEL_FUNCTION_NAME, own_name);
    free(own_name);
    set_text(kernel, CL_KERNEL_ATTRIBUTES, "");
    ANSWER(kernel, CL_KERNEL_NUM_ARGS, cl_uint, kernel->count);
    ANSWER(kernel, CL_KERNEL_CONTEXT, cl_context, context_of(program));
    ANSWER(kernel, CL_KERNEL_PROGRAM, cl_program, program);
    ANSWER(kernel, CL_KERNEL_WORK_GROUP_SIZE, size_t, 256);
    ANSWER(kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, 32);
    ANSWER(kernel, CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, 0);
    ANSWER(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size_t, 32);
    ANSWER(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t, 8);
    return kernel;
}

static bool use_executable(cl_program program) {
    return use(program, PROGRAM) && require(program->executable, CL_INVALID_PROGRAM_EXECUTABLE);
}

cl_kernel clCreateKernel(cl_program program, const char *wanted, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), program, wanted);
    if (!use_executable(program) || !require(wanted, CL_INVALID_VALUE)) return NULL;
    size_t length;
    for (const char *name = program->source; (name = next_kernel(name, &length));)
        if (length == strlen(wanted) && !memcmp(name, wanted, length)) return create_kernel(program, name);
    require(false, CL_INVALID_KERNEL_NAME);
    return NULL;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *out, cl_uint *count_out) {
    ENTER(CORE(1, 0), program, capacity, out, count_out);
    if (!use_executable(program)) return call.status;
    List found = {0};
    size_t length;
    for (const char *name = program->source; (name = next_kernel(name, &length));) push(&found, (void *)name);
    if (require(!out || capacity >= found.length, CL_INVALID_VALUE)) {
        for (size_t at = 0; out && at < found.length; at++) found.items[at] = create_kernel(program, found.items[at]);
        list_out(found.items, sizeof *out, found.length, capacity, out, count_out);
    }
    clear(&found);
    return call.status;
}

RETAIN_AND_RELEASE(extern, Kernel, cl_kernel, KERNEL, CORE(1, 0))

/* A real driver follows whatever it is given for an object. */
static bool use_argument(const Parameter *parameter) {
    void *target;
    memcpy(&target, parameter->argument.bytes, sizeof target);
    if (parameter->passing == SAMPLER_OBJECT) return use(target, SAMPLER);
    if (parameter->passing != MEMORY_OBJECT || !target) return true;
    return parameter->is_pointer ? use_pointer(target, 0, false) : use(target, MEMORY);
}

/* Checks that the arguments that are set still exist, and lists those up to the first unset one. */
static bool use_kernel_arguments(cl_kernel kernel, Launch *launch) {
    launch->argument_count = 0;
    for (cl_uint at = 0; at < kernel->count; at++) {
        const Parameter *parameter = &kernel->parameters[at];
        if (!parameter->is_set) continue;
        if (!use_argument(parameter)) return false;
        if (launch->argument_count == at) launch->arguments[launch->argument_count++] = parameter->argument;
    }
    return true;
}

bool use_for_launch(cl_kernel kernel, Launch *launch) {
    return use(kernel, KERNEL) && use_kernel_arguments(kernel, launch) &&
           require(launch->argument_count == kernel->count, CL_INVALID_KERNEL_ARGS);
}

cl_kernel clCloneKernel(cl_kernel original, cl_int *status_out) {
    ENTER_CREATING(CORE(2, 1), original);
    Launch unused;
    if (!use(original, KERNEL) || !use_kernel_arguments(original, &unused)) return NULL;
    cl_kernel kernel = create_kernel((cl_program)original->object.parent, original->name);
    for (cl_uint at = 0; at < kernel->count; at++) free(kernel->parameters[at].declaration);
    memcpy(kernel->parameters, original->parameters, sizeof kernel->parameters);
    return kernel;
}

static bool use_parameter(cl_kernel kernel, cl_uint index) {
    return use(kernel, KERNEL) && require(index < kernel->count, CL_INVALID_ARG_INDEX);
}

static bool set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value, bool is_pointer) {
    if (!use_parameter(kernel, index)) return false;
    Parameter parameter = kernel->parameters[index];
    bool is_local = parameter.passing == LOCAL_MEMORY;
    bool fits = is_local || (parameter.passing == BY_VALUE ? size <= MAX_ARGUMENT_SIZE : size == sizeof(void *));
    if (!require(size && fits, CL_INVALID_ARG_SIZE)) return false;
    if (!require(parameter.passing == MEMORY_OBJECT || (!is_pointer && is_local == !value), CL_INVALID_ARG_VALUE))
        return false;
    parameter.is_set = true;
    parameter.is_pointer = is_pointer;
    parameter.argument = (Argument){.size = size};
    if (value) memcpy(parameter.argument.bytes, value, size);
    if (!use_argument(&parameter)) return false;
    kernel->parameters[index] = parameter;
    return true;
}

bool set_pointer_argument(cl_kernel kernel, cl_uint index, const void *pointer) {
    return set_argument(kernel, index, sizeof pointer, &pointer, true);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    ENTER(CORE(1, 0), kernel, index, size, value);
    return STATUS(set_argument(kernel, index, size, value, false));
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value) {
    ENTER(CORE(2, 0), kernel, name, size, value);
    return STATUS(use(kernel, KERNEL) && require(size && value, CL_INVALID_VALUE));
}

cl_int clGetKernelInfo(cl_kernel kernel, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), kernel, QUERY);
    return STATUS(answer_counted(kernel, KERNEL, CL_KERNEL_REFERENCE_COUNT, QUERY));
}

/* The word before the parameter's name, with a star if it is a pointer. */
static void set_type_name(cl_kernel kernel, const char *declaration, const char *name) {
    const char *end = name;
    while (end > declaration && strchr(" *", end[-1])) end--;
    const char *start = end;
    while (start > declaration && start[-1] != ' ') start--;
    char type[64];
    snprintf(type, sizeof type, "%.*s%s", (int)(end - start), start, strchr(declaration, '*') ? "*" : "");
    set_text(kernel, CL_KERNEL_ARG_TYPE_NAME, type);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, QUERY_PARAMETERS) {
    ENTER(CORE(1, 2), kernel, index, QUERY);
    if (!use_parameter(kernel, index)) return call.status;
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [BY_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [LOCAL_MEMORY] = CL_KERNEL_ARG_ADDRESS_LOCAL,
        [MEMORY_OBJECT] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [SAMPLER_OBJECT] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    };
    const Parameter *parameter = &kernel->parameters[index];
    const char *last_word = parameter->declaration + strlen(parameter->declaration);
    while (last_word > parameter->declaration && !strchr(" *", last_word[-1])) last_word--;
    set_text(kernel, CL_KERNEL_ARG_NAME, last_word);
    set_type_name(kernel, parameter->declaration, last_word);
    bool has_access = parameter->passing == MEMORY_OBJECT && !strchr(parameter->declaration, '*');
    ANSWER(kernel, CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint,
           has_access ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_NONE);
    ANSWER(kernel, CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint, spaces[parameter->passing]);
    return STATUS(answer(kernel, QUERY));
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), kernel, device, QUERY);
    return STATUS(use(kernel, KERNEL) && (!device || use(device, DEVICE)) && answer(kernel, QUERY));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint name, size_t input_size,
                               const void *input, size_t capacity, void *value, size_t *size_out) {
    ENTER(CORE(2, 1), kernel, device, name, input_size, input, capacity, value, size_out);
    return STATUS(use(kernel, KERNEL) && (!device || use(device, DEVICE)) && answer(kernel, QUERY));
}
