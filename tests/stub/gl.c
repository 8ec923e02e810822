/* The nine GL commands, which ICD loaders export and which look up as null. There is no GL here. */
#include "stub.h"

#define GL EXTENSION("cl_khr_gl_sharing", 0)

static void *refuse(const void *handle, Kind kind) {
    if (use(handle, kind)) require(false, CL_INVALID_GL_OBJECT);
    return NULL;
}

#define CREATE_FROM_OBJECT(command) \
    cl_mem command(cl_context context, cl_mem_flags flags, cl_uint object, cl_int *status_out) { \
        ENTER_CREATING(GL, context, flags, object); \
        return refuse(context, CONTEXT); \
    }
CREATE_FROM_OBJECT(clCreateFromGLBuffer)
CREATE_FROM_OBJECT(clCreateFromGLRenderbuffer)

#define CREATE_FROM_TEXTURE(command) \
    cl_mem command(cl_context context, cl_mem_flags flags, cl_uint target, cl_int level, cl_uint texture, \
                   cl_int *status_out) { \
        ENTER_CREATING(GL, context, flags, target, level, texture); \
        return refuse(context, CONTEXT); \
    }
CREATE_FROM_TEXTURE(clCreateFromGLTexture)
CREATE_FROM_TEXTURE(clCreateFromGLTexture2D)
CREATE_FROM_TEXTURE(clCreateFromGLTexture3D)

#define HAND_OVER(command) \
    cl_int command(cl_command_queue queue, cl_uint count, const cl_mem *memories, WAIT_PARAMETERS) { \
        ENTER(GL, queue, count, memories, WAITS); \
        return STATUS(refuse(queue, QUEUE)); \
    }
HAND_OVER(clEnqueueAcquireGLObjects)
HAND_OVER(clEnqueueReleaseGLObjects)

cl_int clGetGLObjectInfo(cl_mem memory, cl_uint *type_out, cl_uint *name_out) {
    ENTER(GL, memory, type_out, name_out);
    return STATUS(refuse(memory, MEMORY));
}

cl_int clGetGLTextureInfo(cl_mem memory, QUERY_PARAMETERS) {
    ENTER(GL, memory, QUERY);
    return STATUS(refuse(memory, MEMORY));
}
