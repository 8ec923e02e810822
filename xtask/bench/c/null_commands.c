/* Whatever null_driver.c does not define succeeds and does nothing, in two instructions. */
#include "commands.h"

#define SUCCEED(name) \
    __attribute__((weak)) int name(void) { \
        return 0; \
    }
COMMANDS(SUCCEED)
