/* Contexts, and their error callbacks. */
#include "stub.h"

cl_context context_of(void *handle) {
    Object *object = handle;
    while (object->kind != CONTEXT) object = object->parent;
    return (cl_context)object;
}

static void destroy_context(void *context) {
    EACH (void *, device, ((cl_context)context)->devices) let_go(device);
}

static bool use_named_platform(const cl_context_properties *properties, cl_platform_id *platform) {
    for (; properties && *properties; properties += 2)
        if (*properties == CL_CONTEXT_PLATFORM) *platform = (cl_platform_id)properties[1];
    return use_platform(platform);
}

static cl_context create_context(const cl_context_properties *properties, List devices, ErrorCallback on_error,
                                 void *user_data) {
    if (!require(devices.length && (on_error || !user_data), CL_INVALID_VALUE)) return NULL;
    cl_context context = create(CONTEXT, sizeof *context, call.platform);
    context->object.destroy = destroy_context;
    context->on_error = on_error;
    context->user_data = user_data;
    EACH (void *, device, devices) {
        hold(device);
        push(&context->devices, device);
    }
    size_t length = 0;
    while (properties && properties[length]) length += 2;
    set_answer(context, CL_CONTEXT_PROPERTIES, properties, properties ? (length + 1) * sizeof *properties : 0);
    set_answer(context, CL_CONTEXT_DEVICES, devices.items, devices.length * sizeof(cl_device_id));
    ANSWER(context, CL_CONTEXT_NUM_DEVICES, cl_uint, devices.length);
    return context;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           ErrorCallback on_error, void *user_data, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), properties, count, devices, on_error, user_data);
    if (!use_all(count, devices, DEVICE)) return NULL;
    cl_platform_id platform = call.platform;
    if (!use_named_platform(properties, &platform)) return NULL;
    return create_context(properties, (List){(void **)devices, count}, on_error, user_data);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type, ErrorCallback on_error,
                                   void *user_data, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), properties, type, on_error, user_data);
    cl_platform_id platform = NULL;
    if (!use_named_platform(properties, &platform)) return NULL;
    return create_context(properties, devices_of_type(platform, type), on_error, user_data);
}

RETAIN_AND_RELEASE(extern, Context, cl_context, CONTEXT, CORE(1, 0))

cl_int clGetContextInfo(cl_context context, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), context, QUERY);
    return STATUS(answer_counted(context, CONTEXT, CL_CONTEXT_REFERENCE_COUNT, QUERY));
}

cl_int clSetContextDestructorCallback(cl_context context, void(CL_CALLBACK *notify)(cl_context, void *),
                                      void *user_data) {
    ENTER(CORE(3, 0), context, notify, user_data);
    return STATUS(add_destructor(context, CONTEXT, UNTYPED(notify), user_data));
}

static List hold_listening_contexts(void) {
    CONTROL;
    List listening = {0};
    EACH (Object *, object, objects) {
        if (object->kind != CONTEXT || object->destroyed || !((cl_context)object)->on_error) continue;
        hold(object);
        push(&listening, object);
    }
    return listening;
}

void stub_report_error(const char *text, const void *details, size_t size) {
    List listening = hold_listening_contexts();
    EACH (cl_context, context, listening) context->on_error(text, details, size, context->user_data);
    CONTROL;
    EACH (cl_context, context, listening) let_go(context);
    clear(&listening);
}
