"""The system calls that a notebook may make. Anything not listed fails, so new kernel features start closed."""

import errno
import fcntl
import functools
import os
import socket
import termios

import pyseccomp as seccomp

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile copy_file_range splice
    creat close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync flock ftruncate fadvise64
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    link linkat symlink symlinkat umask
    brk mmap munmap mremap mprotect madvise msync mincore membarrier
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd2
    sendto recvfrom getsockname getpeername getsockopt shutdown
    fork vfork execve exit exit_group wait4 waitid futex set_tid_address set_robust_list rseq arch_prctl
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack restart_syscall
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times alarm pause setitimer getitimer
    timer_create timer_settime timer_delete
    getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid getpgrp getpgid getsid
    getrlimit getrusage getpriority getrandom getcpu uname sysinfo sched_yield sched_getaffinity
"""
# Landlock does not cover these. They report success and do nothing, since an error would break `shutil.copy`.
# With setsid and setpgid idle, every descendant stays in the process group that is killed at the end.
_IDLE = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat setsid setpgid
"""
_UNSUPPORTED = "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr fallocate"
_FORBIDDEN = "socket connect bind setrlimit sched_setaffinity setpriority ptrace"

_NEW_NAMESPACES_OR_PARENT = 0x7E028000
_SOCKET_TYPE = 0xF
_CONTROL_COMMANDS = {
    "ioctl": (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX),
    "fcntl": (
        *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
        *(fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
    ),
}


def restrict_system_calls(*, signals_are_scoped: bool, truncation_is_checked: bool) -> None:
    """The arguments say what this kernel's Landlock does. The rest is done here."""
    rules = common_rules()
    for name in ("kill", "tgkill"):
        only_itself = () if signals_are_scoped else (seccomp.Arg(0, seccomp.EQ, os.getpid()),)
        rules.add_rule(seccomp.ALLOW, name, *only_itself)
    rules.add_rule(seccomp.ALLOW if truncation_is_checked else seccomp.ERRNO(errno.EACCES), "truncate")
    rules.load()


@functools.cache
def common_rules() -> seccomp.SyscallFilter:
    """The warm process builds these once, and each fork adds to its own copy."""
    # ENOSYS makes the C library fall back to an older call that is listed, as from clone3 to clone.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for action, names in (
        (seccomp.ALLOW, _ALLOWED),
        (seccomp.ERRNO(0), _IDLE),
        (seccomp.ERRNO(errno.EOPNOTSUPP), _UNSUPPORTED),
        (seccomp.ERRNO(errno.EPERM), _FORBIDDEN),
    ):
        for name in filter(_exists, names.split()):
            rules.add_rule(action, name)
    for name, commands in _CONTROL_COMMANDS.items():
        for command in commands:
            rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(1, seccomp.EQ, command))
    rules.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _NEW_NAMESPACES_OR_PARENT, 0))
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    # asyncio needs a pair. A stream pair, unlike a datagram one, cannot be pointed at another socket.
    rules.add_rule(seccomp.ALLOW, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM))
    _allow_opening(rules)
    return rules


def _allow_opening(rules: seccomp.SyscallFilter) -> None:
    """O_TRUNC empties a file even if it is not opened for writing, and Landlock sees that only from version 3."""
    allowed = (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC)
    refused = (os.O_RDONLY | os.O_TRUNC, os.O_ACCMODE, os.O_ACCMODE | os.O_TRUNC)
    for name, position in (("open", 1), ("openat", 2)):
        for action, choices in ((seccomp.ALLOW, allowed), (seccomp.ERRNO(errno.EACCES), refused)):
            for flags in choices if _exists(name) else ():
                rules.add_rule(action, name, seccomp.Arg(position, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, flags))


def _exists(name: str) -> bool:
    """Arm lacks the older calls, such as `open`."""
    return bool(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0)
