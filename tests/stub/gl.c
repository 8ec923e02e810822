/* The nine GL commands, which ICD loaders export and which look up as null.
 * There is no GL here, but a buffer whose name is 16 or more is taken to exist, with that many bytes. */
#include "stub.h"

#define GL EXTENSION("cl_khr_gl_sharing", 0)

static void *refuse(const void *handle, Kind kind) {
    if (use(handle, kind)) require(false, CL_INVALID_GL_OBJECT);
    return NULL;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_uint name, cl_int *status_out) {
    ENTER_CREATING(GL, context, flags, name);
    if (name < 16) return refuse(context, CONTEXT);
    return use(context, CONTEXT) ? create_memory(context, CL_MEM_OBJECT_BUFFER, flags, name, NULL) : NULL;
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_uint name, cl_int *status_out) {
    ENTER_CREATING(GL, context, flags, name);
    return refuse(context, CONTEXT);
}

#define CREATE_FROM_TEXTURE(command) \
    cl_mem command(cl_context context, cl_mem_flags flags, cl_uint target, cl_int level, cl_uint texture, \
                   cl_int *status_out) { \
        ENTER_CREATING(GL, context, flags, target, level, texture); \
        return refuse(context, CONTEXT); \
    }
CREATE_FROM_TEXTURE(clCreateFromGLTexture)
CREATE_FROM_TEXTURE(clCreateFromGLTexture2D)
CREATE_FROM_TEXTURE(clCreateFromGLTexture3D)

#define HAND_OVER(command, command_type) \
    cl_int command(cl_command_queue queue, cl_uint count, const cl_mem *memories, WAIT_PARAMETERS) { \
        ENTER(GL, queue, count, memories, WAITS); \
        return STATUS(use_all(count, memories, MEMORY) && submit(queue, (Work){.type = command_type}, WAITS)); \
    }
HAND_OVER(clEnqueueAcquireGLObjects, CL_COMMAND_ACQUIRE_GL_OBJECTS)
HAND_OVER(clEnqueueReleaseGLObjects, CL_COMMAND_RELEASE_GL_OBJECTS)

cl_int clGetGLObjectInfo(cl_mem memory, cl_uint *type_out, cl_uint *name_out) {
    ENTER(GL, memory, type_out, name_out);
    return STATUS(refuse(memory, MEMORY));
}

cl_int clGetGLTextureInfo(cl_mem memory, QUERY_PARAMETERS) {
    ENTER(GL, memory, QUERY);
    return STATUS(refuse(memory, MEMORY));
}
