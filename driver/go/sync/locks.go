package sync

// go2cs writes the locks by hand, each as one reference that is filled on first use. These keep Go's
// sizes, but need no atomics, as a replacement is never preempted. A lock passes straight to its waiter.

import (
	"internal/zhbox"
	"sync/atomic"
	"unsafe"
)

//go:linkname semacquire runtime.semacquire
func semacquire(count *uint32, state string)

//go:linkname semrelease runtime.semrelease
func semrelease(count *uint32)

// mutexState is laid over a Mutex.
type mutexState struct {
	bits int32
	sema uint32
}

const (
	heldBit = 1 << iota
	oneWaiter
)

// In go2cs the copies of a used Mutex share its gate. Such a Mutex holds the gate's number.
var (
	lastGate uint64
	// heldGates has a bit for each number.
	heldGates []uint64
	// gateQueues has those that are waited for.
	gateQueues map[uint64]*gateQueue
)

const gatesPerWord = 64

type gateQueue struct{ waiters, sema uint32 }

// numberOf gives the number that a lock holds in place of its reference, and whether it has only now got one.
func numberOf(lock unsafe.Pointer) (number uint64, isNew bool) {
	held := (*uint64)(lock)
	if isNew = *held == 0; isNew {
		if lastGate%gatesPerWord == 0 {
			addGates()
		}
		lastGate++
		*held = lastGate
	}
	return *held, isNew
}

func addGates() {
	if heldGates == nil {
		gateQueues, busyLocks, busyGroups = map[uint64]*gateQueue{}, map[uint64]*rwState{}, map[uint64]*groupState{}
	}
	heldGates = append(heldGates, 0)
}

func gateBit(gate uint64) (word *uint64, bit uint64) {
	return &heldGates[(gate-1)/gatesPerWord], 1 << (gate % gatesPerWord)
}

func gateOf(m *Mutex) uint64 {
	gate, isNew := numberOf(unsafe.Pointer(m))
	if isNew {
		zhbox.ChargeClass("mutex-gate")
	}
	return gate
}

// The copies of a used RWMutex or WaitGroup share their state too. It is kept, by number, unless it is idle.
var (
	busyLocks  map[uint64]*rwState
	busyGroups map[uint64]*groupState
)

func busyState[S any](busy map[uint64]*S, number uint64) *S {
	s := busy[number]
	if s == nil {
		s = new(S)
		busy[number] = s
	}
	return s
}

func forgetState[S any](busy map[uint64]*S, lock unsafe.Pointer) {
	if !zhbox.Rule("fix-mutex-copy") {
		delete(busy, *(*uint64)(lock))
	}
}

func takeGate(gate uint64) bool {
	word, bit := gateBit(gate)
	wasFree := *word&bit == 0
	*word |= bit
	return wasFree
}

func awaitGate(gate uint64) {
	queue := busyState(gateQueues, gate)
	queue.waiters++
	semacquire(&queue.sema, "sync.Mutex.Lock")
}

func releaseGate(gate uint64) {
	word, bit := gateBit(gate)
	if *word&bit == 0 {
		fatal("sync: unlock of unlocked mutex")
	} else if len(gateQueues) == 0 || !passGate(gate) {
		*word &^= bit
	}
}

// passGate hands a gate to its first waiter, if it has one.
func passGate(gate uint64) bool {
	queue := gateQueues[gate]
	if queue == nil {
		return false
	}
	if queue.waiters--; queue.waiters == 0 {
		delete(gateQueues, gate)
	}
	semrelease(&queue.sema)
	return true
}

func (m *Mutex) TryLock() bool {
	if !zhbox.Rule("fix-mutex-copy") {
		return takeGate(gateOf(m))
	}
	s := (*mutexState)(unsafe.Pointer(m))
	free := s.bits&heldBit == 0
	s.bits |= heldBit
	return free
}

func (m *Mutex) Lock() {
	switch {
	case m.TryLock():
	case !zhbox.Rule("fix-mutex-copy"):
		awaitGate(gateOf(m))
	default:
		s := (*mutexState)(unsafe.Pointer(m))
		s.bits += oneWaiter
		semacquire(&s.sema, "sync.Mutex.Lock")
	}
}

func (m *Mutex) Unlock() {
	switch s := (*mutexState)(unsafe.Pointer(m)); {
	case !zhbox.Rule("fix-mutex-copy"):
		releaseGate(gateOf(m))
	case s.bits&heldBit == 0:
		fatal("sync: unlock of unlocked mutex")
	case s.bits < oneWaiter:
		s.bits &^= heldBit
	default:
		s.bits -= oneWaiter
		semrelease(&s.sema)
	}
}

// rwState is laid over an RWMutex.
type rwState struct {
	writing                        bool
	readers                        int32
	waitingReaders, waitingWriters int32
	readerSema, writerSema         uint32
}

func rwStateOf(rw *RWMutex) *rwState {
	if !zhbox.Rule("fix-mutex-copy") {
		number, isNew := numberOf(unsafe.Pointer(rw))
		if isNew {
			zhbox.ChargeClass("rwmutex-state")
		}
		return busyState(busyLocks, number)
	}
	// Go's own code is converted then, and each operation starts with this field.
	zhbox.ChargeField(rw, &rw.readerCount)
	return (*rwState)(unsafe.Pointer(rw))
}

func (rw *RWMutex) TryRLock() bool {
	s := rwStateOf(rw)
	if s.writing || s.waitingWriters > 0 {
		return false
	}
	s.readers++
	return true
}

func (rw *RWMutex) RLock() {
	if !rw.TryRLock() {
		s := rwStateOf(rw)
		s.waitingReaders++
		semacquire(&s.readerSema, "sync.RWMutex.RLock")
	}
}

func (rw *RWMutex) RUnlock() {
	s := rwStateOf(rw)
	if s.readers == 0 {
		fatal("sync: RUnlock of unlocked RWMutex")
	}
	if s.readers--; s.readers == 0 {
		s.admitWriter(rw)
	}
}

func (s *rwState) admitWriter(rw *RWMutex) {
	if s.writing = s.waitingWriters > 0; s.writing {
		s.waitingWriters--
		semrelease(&s.writerSema)
	} else {
		forgetState(busyLocks, unsafe.Pointer(rw))
	}
}

func (rw *RWMutex) TryLock() bool {
	s := rwStateOf(rw)
	if s.writing || s.readers > 0 {
		return false
	}
	s.writing = true
	return true
}

func (rw *RWMutex) Lock() {
	if !rw.TryLock() {
		s := rwStateOf(rw)
		s.waitingWriters++
		semacquire(&s.writerSema, "sync.RWMutex.Lock")
	}
}

func (rw *RWMutex) Unlock() {
	s := rwStateOf(rw)
	if !s.writing {
		fatal("sync: Unlock of unlocked RWMutex")
	}
	if s.waitingReaders == 0 {
		s.admitWriter(rw)
		return
	}
	s.writing, s.readers = false, s.waitingReaders
	for ; s.waitingReaders > 0; s.waitingReaders-- {
		semrelease(&s.readerSema)
	}
}

func (rw *RWMutex) RLocker() Locker {
	rwStateOf(rw)
	zhbox.ChargeBox[RWMutex]()
	zhbox.ChargeInterface[*rlocker, Locker]()
	return (*rlocker)(rw)
}

func (r *rlocker) Lock() {
	zhbox.ChargeBox[RWMutex]()
	(*RWMutex)(r).RLock()
}

func (r *rlocker) Unlock() {
	zhbox.ChargeBox[RWMutex]()
	(*RWMutex)(r).RUnlock()
}

// groupState is laid over a WaitGroup.
type groupState struct {
	count, waiters int32
	sema           uint32
	used           bool
}

func groupStateOf(wg *WaitGroup) *groupState {
	if !zhbox.Rule("fix-mutex-copy") {
		number, isNew := numberOf(unsafe.Pointer(wg))
		if isNew {
			zhbox.ChargeClass("waitgroup-state")
		}
		return busyState(busyGroups, number)
	}
	s := (*groupState)(unsafe.Pointer(wg))
	if !zhbox.Rule("go") && !s.used {
		s.used = true
		zhbox.ChargeClass("waitgroup-state")
	}
	return s
}

func (wg *WaitGroup) Add(delta int) {
	s := groupStateOf(wg)
	if s.count += int32(delta); s.count < 0 {
		panic("sync: negative WaitGroup counter")
	}
	for ; s.count == 0 && s.waiters > 0; s.waiters-- {
		semrelease(&s.sema)
	}
	if s.count == 0 {
		forgetState(busyGroups, unsafe.Pointer(wg))
	}
}

func (wg *WaitGroup) Wait() {
	if s := groupStateOf(wg); s.count > 0 {
		s.waiters++
		semacquire(&s.sema, "semacquire")
	} else if s.count == 0 {
		forgetState(busyGroups, unsafe.Pointer(wg))
	}
}

//go:linkname isAbandoned runtime.isAbandoned
func isAbandoned() bool

func (o *Once) doSlow(f func()) {
	// The first word says whether it is done, in every release.
	done := (*atomic.Uint32)(unsafe.Pointer(o))
	zhbox.ChargeField(o, &o.m)
	o.m.Lock()
	zhbox.ChargeField(o, &o.m)
	zhbox.ChargeDelegate()
	defer o.m.Unlock()
	zhbox.ChargeField(o, done)
	if done.Load() != 0 {
		return
	}
	zhbox.ChargeField(o, done)
	zhbox.ChargeDelegate()
	zhbox.ChargeClass("once-closure")
	zhbox.ChargeDelegate()
	defer func() {
		// If f needs what zhbox lacks, the next test to ask must find that out too.
		if !isAbandoned() {
			done.Store(1)
		}
	}()
	f()
}
