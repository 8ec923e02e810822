/* Handing imported memory over. A buffer or an image takes any handle, and does not look at it. */
#include "stub.h"

enum { COMMAND_ACQUIRE = 0x2047, COMMAND_RELEASE };

#define HAND_OVER(command, command_type) \
    static cl_int command(cl_command_queue queue, cl_uint count, const cl_mem *memories, WAIT_PARAMETERS) { \
        ENTER(EXTENSION("cl_khr_external_memory", 0), queue, count, memories, WAITS); \
        return STATUS(use_all(count, memories, MEMORY) && submit(queue, (Work){.type = command_type}, WAITS)); \
    }
HAND_OVER(clEnqueueAcquireExternalMemObjectsKHR, COMMAND_ACQUIRE)
HAND_OVER(clEnqueueReleaseExternalMemObjectsKHR, COMMAND_RELEASE)

const Command sharing_commands[] = {
    COMMAND(clEnqueueAcquireExternalMemObjectsKHR),
    COMMAND(clEnqueueReleaseExternalMemObjectsKHR),
    {0},
};
