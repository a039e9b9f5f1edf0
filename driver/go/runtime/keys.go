package runtime

import (
	"internal/zhbox"
	"unsafe"
)

// isStoredKey reports whether an interface holds the very object that a map has as the key of this value. An
// interface holds a small value in place, so there the answer is only the guess that it is given.
func isStoredKey(value unsafe.Pointer, key any, guess bool) (is, isGuessed bool) {
	t, data := zhbox.Split(key)
	switch {
	case t == 0 || zhbox.KindOf(t) == zhbox.Pointer:
		return true, false
	case zhbox.SizeOf(t) <= unsafe.Sizeof(data):
		return guess, true
	}
	// An entry has its key just ahead of its value.
	stored := (*zhbox.Words)(unsafe.Add(value, -int(unsafe.Sizeof(key))))
	// Equal constants share their data here, and on .NET only if they are hoisted.
	return stored.Data == data, stored.Data == data && zhbox.KindOf(t) == zhbox.String
}
