package runtime

import (
	"internal/zhbox"
	"unsafe"
)

// isStoredKey reports whether an interface holds the very object that a map has as the key of this value. Unless
// interfaces keep identities they hold a small value in place, and there the answer is the guess that it is given.
func isStoredKey(value unsafe.Pointer, key any, keepsIdentities, guess bool) (is, isGuessed bool) {
	t, data := zhbox.Split(key)
	switch {
	case t == 0 || zhbox.KindOf(t) == zhbox.Pointer:
		return true, false
	case !keepsIdentities && zhbox.SizeOf(t) <= unsafe.Sizeof(data):
		return guess, true
	}
	// An entry has its key just ahead of its value.
	stored := (*zhbox.Words)(unsafe.Add(value, -int(unsafe.Sizeof(key))))
	// Equal constants share their data here, and on .NET only if they are hoisted.
	return stored.Data == data, stored.Data == data && !keepsIdentities && zhbox.KindOf(t) == zhbox.String
}

type keyCursor struct{ zhbox.MapIter }

// nextLaterKey gives the address of each key that a map has gained since the entry with this value, and then nil.
func nextLaterKey(c *keyCursor, m, value unsafe.Pointer) unsafe.Pointer {
	for c.Map = m; zhbox.MapNext(&c.MapIter); {
		if uintptr(c.Value) > uintptr(value) {
			return c.Key
		}
	}
	return nil
}
