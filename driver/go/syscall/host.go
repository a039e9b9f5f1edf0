//go:build linux

package syscall

// These intrinsics reach the host's files, and errors have Linux's numbers. None waits for another process:
// it gives EAGAIN. A name is relative to an open directory, and an empty one is the open file itself.

import "unsafe"

// A handle is a file that the host has open.
type handle int

// hostStart and hostEnter open a directory to work in: the first, or another.
func hostStart() (handle, Errno)
func hostEnter(base handle, name string) (handle, Errno)
func hostOpen(base handle, name string, flags int, mode uint32) (handle, Errno)
func hostClose(file handle)

// ownPosition is the offset that stands for the file's position.
const ownPosition = -1

func hostRead(file handle, buffer []byte, offset int) (int, Errno)
func hostWrite(file handle, data []byte, offset int) (int, Errno)
func hostSeek(file handle, offset, whence int) (int, Errno)
func hostTruncate(file handle, size int) Errno
func hostSync(file handle) Errno
func hostPoll(file handle, events int) int
func hostPath(file handle) (string, Errno)
func hostLock(file handle, operation int) Errno

type rangeLock struct{ kind, whence, start, length, process int64 }

func hostLockRange(file handle, command int, lock *rangeLock) Errno

// hostInput reads standard input, for which it waits this many nanoseconds.
func hostInput(buffer []byte, patience int64) (int, Errno)

// hostList gives a directory's linux_dirent64 records, in the order of their names.
func hostList(directory handle) (string, Errno)

type volume struct{ kind, blockSize, blocks, freeBlocks, availableBlocks, files, freeFiles uint64 }

func hostVolume(base handle, name string, out *volume) Errno
func hostStat(base handle, name string, follow bool, stat *Stat_t) Errno
func hostAccess(base handle, name string, wanted uint32) Errno

// hostMake makes a directory, or whatever else the mode's type says.
func hostMake(base handle, name string, mode uint32) Errno
func hostRemove(base handle, name string, directory bool) Errno
func hostRename(base handle, name string, newBase handle, newName string) Errno
func hostLink(base handle, name string, newBase handle, newName string, follow bool) Errno
func hostSymlink(target string, base handle, name string) Errno
func hostReadlink(base handle, name string) (string, Errno)
func hostChmod(base handle, name string, mode uint32) Errno
func hostChown(base handle, name string, uid, gid uint32, follow bool) Errno

// hostSetTimes takes the times of the last access and of the last change.
func hostSetTimes(base handle, name string, times []Timespec, follow bool) Errno

// hostMap fills memory from a file. If the mapping is shared, it keeps the two in step until hostUnmap.
func hostMap(file handle, memory []byte, offset int, shared, writable bool) Errno
func hostFlush(address uintptr) Errno
func hostUnmap(address uintptr) Errno

func hostUmask() uint32
func hostUser() (uid, gid uint32)

// hostGroups gives four bytes for each.
func hostGroups() string

// The rest is what package runtime does for the kernel.

//go:linkname unsupported runtime.unsupported
func unsupported(feature string)

//go:linkname decimal runtime.itoa
func decimal(n int) string

//go:linkname arguments runtime.args
func arguments() []string

//go:linkname processID runtime.processID
func processID() int

//go:linkname inHostWorld runtime.inHostWorld
func inHostWorld() bool

//go:linkname fillRandom runtime.fillRandom
func fillRandom(buffer []byte)

//go:linkname wallClock runtime.now
func wallClock() (sec int64, nsec int32, mono int64)

//go:linkname monotonicClock runtime.nanotime
func monotonicClock() int64

//go:linkname sleep runtime.sleep
func sleep(nanos int64)

//go:linkname raise runtime.raise
func raise(signal uint32)

//go:linkname awaitIO runtime.awaitIO
func awaitIO(key unsafe.Pointer, deadline int64)

//go:linkname awaitHost runtime.awaitHost
func awaitHost(key unsafe.Pointer, deadline int64)

//go:linkname signalIO runtime.signalIO
func signalIO(key unsafe.Pointer)

//go:linkname setNative runtime.setNative
func setNative(start, length uintptr)
