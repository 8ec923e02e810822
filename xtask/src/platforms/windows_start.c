/* The few things that Rust's standard library takes from MSVC's static C runtime, which only
 * Microsoft may distribute. A program that is linked with this cannot unwind. */

int main(int argument_count, char **arguments);
void exit(int status);

/* Rust asks the system for the arguments. */
void mainCRTStartup(void) { exit(main(0, 0)); }

/* The compiler refers to this from code that uses floating point. */
int _fltused = 1;

/* The type information of a panic points to this. */
void *type_info_vtable[1] __asm__("??_7type_info@@6B@");

/* Thread-local storage. The linker sorts sections by name, so each pair encloses what Rust adds. */
#pragma section(".tls", read, write)
#pragma section(".tls$ZZZ", read, write)
#pragma section(".CRT$XLA", read)
#pragma section(".CRT$XLZ", read)
__declspec(allocate(".tls")) char _tls_start = 0;
__declspec(allocate(".tls$ZZZ")) char _tls_end = 0;
__declspec(allocate(".CRT$XLA")) void *const before_callbacks = 0;
__declspec(allocate(".CRT$XLZ")) void *const after_callbacks = 0;

unsigned _tls_index;

const struct {
    void *start, *end, *index;
    const void *callbacks;
    unsigned zero_fill, characteristics;
} _tls_used = {&_tls_start, &_tls_end, &_tls_index, &before_callbacks + 1, 0, 0};
