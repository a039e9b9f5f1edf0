//go:build linux

package syscall

// These intrinsics reach the host's files. Paths are absolute, and errors have Linux's numbers.

// The handles of the standard streams are their descriptors. Those of files follow.
const noHandle = -1

func hostOpen(path string, flags int, mode uint32) (handle int, err Errno)
func hostClose(handle int)

// An offset of -1 is the file's own position.
func hostRead(handle int, buffer []byte, offset int) (int, Errno)
func hostWrite(handle int, data []byte, offset int) (int, Errno)
func hostSeek(handle, offset, whence int) (int, Errno)
func hostTruncate(handle, size int) Errno

// hostStat asks about the path if there is no handle.
func hostStat(handle int, path string, follow bool, stat *Stat_t) Errno

// hostList gives a directory's entries in order, each as its DT_ type, its name and a zero byte.
func hostList(path string) (string, Errno)
func hostMkdir(path string, mode uint32) Errno
func hostRemove(path string, directory bool) Errno
func hostRename(from, to string) Errno
func hostLink(target, path string, symbolic bool) Errno
func hostReadlink(path string) (string, Errno)
func hostRealPath(path string) (string, Errno)
func hostChmod(path string, mode uint32) Errno
func hostChown(path string, uid, gid int32, follow bool) Errno

// hostSetTime sets the time of the last access, or else of the last change.
func hostSetTime(path string, access bool, sec, nsec int64) Errno
func hostDirectory() string
func hostUser() (uid, gid int)
