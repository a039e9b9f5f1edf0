package os

// go2cs writes readdir by hand, since the system's records hold arrays.

import (
	"io"
	"io/fs"
	"syscall"
	_ "unsafe"
)

//go:linkname nextName syscall.nextName
func nextName(handle syscall.Handle) (name string, ok bool)

func (file *File) readdir(n int, mode readdirMode) (names []string, dirents []DirEntry, infos []FileInfo, err error) {
	for count := 0; n <= 0 || count < n; count++ {
		name, ok := nextName(file.pfd.Sysfd)
		if !ok {
			if n > 0 && count == 0 {
				err = io.EOF
			}
			break
		}
		if mode == readdirName {
			names = append(names, name)
			continue
		}
		info, err := Lstat(file.name + `\` + name)
		if err != nil {
			return nil, dirents, infos, err
		}
		if mode == readdirDirEntry {
			dirents = append(dirents, fs.FileInfoToDirEntry(info))
		} else {
			infos = append(infos, info)
		}
	}
	return names, dirents, infos, err
}
