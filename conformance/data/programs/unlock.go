// Misusing a lock is fatal, and cannot be recovered.
package main

import "sync"

func main() {
	defer func() { recover() }()
	new(sync.Mutex).Unlock()
}
