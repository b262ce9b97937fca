/* Preloaded, it makes every file system one without locks. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */
int flock(int descriptor, int operation)
{
    (void)descriptor;
    (void)operation;
    errno = ENOSYS;
    return -1;
}

int fcntl(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (command != F_OFD_SETLK && command != F_OFD_GETLK && command != F_SETLK)
        return (int)syscall(SYS_fcntl, descriptor, command, argument);
    errno = ENOLCK;
    return -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
