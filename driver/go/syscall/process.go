//go:build linux

package syscall

// The system calls about the process itself. There is no other.

import "internal/zhbox"

func gettimeofday(tv *Timeval) Errno {
	sec, nsec, _ := wallClock()
	tv.Sec, tv.Usec = sec, int64(nsec/1000)
	return 0
}

func forkExec(argv0 string, argv []string, attr *ProcAttr) (pid int, err error) {
	unsupported("processes")
	return
}

func Exec(argv0 string, argv []string, envv []string) error {
	unsupported("processes")
	return nil
}

func processCall(trap, a1, a2, a3, a4 uintptr) (int, Errno) {
	switch trap {
	case SYS_GETPID, SYS_GETTID, SYS_GETPGID, SYS_GETPGRP:
		return processID(), 0
	case SYS_GETPPID:
		return processID() - 1, 0
	case SYS_GETUID, SYS_GETEUID:
		uid, _ := hostUser()
		return int(uid), 0
	case SYS_GETGID, SYS_GETEGID:
		_, gid := hostUser()
		return int(gid), 0
	case SYS_GETGROUPS:
		return listGroups(bytesAt(a2, a1*groupSize))
	case SYS_GETRLIMIT:
		return 0, changeLimit(a1, nil, at[Rlimit](a2))
	case SYS_SETRLIMIT:
		return 0, changeLimit(a1, at[Rlimit](a2), nil)
	case sysPrlimit:
		return 0, changeLimit(a2, at[Rlimit](a3), at[Rlimit](a4))
	case SYS_GETRUSAGE:
		*at[Rusage](a2) = Rusage{}
	case SYS_UNAME:
		describeSystem(at[Utsname](a1))
	case SYS_NANOSLEEP:
		sleep(timeoutAt(a1, 1))
	case SYS_CLOCK_NANOSLEEP:
		const absolute = 1
		var start Timespec
		if a2&absolute != 0 {
			readClock(a1, &start)
		}
		sleep(timeoutAt(a3, 1) - (start.Sec*1e9 + start.Nsec))
	case SYS_GETTIMEOFDAY:
		return 0, gettimeofday(at[Timeval](a1))
	case SYS_CLOCK_GETTIME:
		readClock(a1, at[Timespec](a2))
	case sysGetrandom:
		fillRandom(bytesAt(a1, a2))
		return int(a2), 0
	case SYS_EXIT, SYS_EXIT_GROUP:
		zhbox.Exit(int(a1))
	case SYS_FORK, SYS_VFORK, SYS_CLONE, SYS_EXECVE, SYS_WAIT4, SYS_WAITID:
		unsupported("processes")
	case SYS_KILL, SYS_TGKILL:
		if int(a1) != processID() {
			unsupported("processes")
		}
		if trap == SYS_TGKILL {
			a2 = a3
		}
		raise(uint32(a2))
	default:
		unsupported("system call " + decimal(int(trap)))
	}
	return 0, 0
}

const groupSize = 4

// listGroups only counts them if it is given no room.
func listGroups(buffer []byte) (int, Errno) {
	groups := hostGroups()
	if copy(buffer, groups) < len(groups) && len(buffer) > 0 {
		return 0, EINVAL
	}
	return len(groups) / groupSize, 0
}

var descriptorLimit = Rlimit{1 << 20, 1 << 20}

// changeLimit knows only the limit on descriptors.
func changeLimit(resource uintptr, wanted, old *Rlimit) Errno {
	limit := Rlimit{^uint64(0), ^uint64(0)}
	if resource == RLIMIT_NOFILE {
		limit = descriptorLimit
	}
	switch {
	case wanted == nil:
	case resource != RLIMIT_NOFILE:
		unsupported("resource limits")
	case wanted.Cur > wanted.Max:
		return EINVAL
	case wanted.Max > limit.Max:
		return EPERM
	default:
		descriptorLimit = *wanted
	}
	if old != nil {
		*old = limit
	}
	return 0
}

// readClock takes every clock that is not the wall's for the monotonic one.
func readClock(clock uintptr, time *Timespec) {
	const realTime, coarseRealTime = 0, 5
	if sec, nsec, mono := wallClock(); clock == realTime || clock == coarseRealTime {
		*time = Timespec{sec, int64(nsec)}
	} else {
		*time = Timespec{mono / 1e9, mono % 1e9}
	}
}

func describeSystem(u *Utsname) {
	put := func(field []int8, text string) {
		clear(field)
		for i := range len(text) {
			field[i] = int8(text[i])
		}
	}
	put(u.Sysname[:], "Linux")
	put(u.Nodename[:], "zhbox")
	put(u.Release[:], "6.1.0")
	put(u.Machine[:], "x86_64")
}
