package runtime

// A goroutine's store of reusable objects, under stack-slots. Only the bill sees an object reused: here each use of a
// slot has fresh memory, which is poisoned at its release, so that a stale pointer never finds a live object.
// This file's own accesses are not checked.

import (
	"internal/zhbox"
	"unsafe"
)

type slotStore struct {
	// reserved has an entry for each site of each frame, which is nil until the site runs.
	reserved []*slot
	idle     map[int]*slot // by site
}

// A slot is what C# keeps for one site at one depth of recursion.
type slot struct {
	site   int
	source string
	next   *slot // among the idle

	isMade    bool
	isSpilled bool // whether this use was too large for it, and went to the heap
	isMap     bool
	room      int // in elements or entries

	pieces []piece
	// tags are the views and pins that its objects have had, which they keep.
	tags map[pieceTag]bool

	released release
	poison   uint32
}

// A piece is one object of a slot's present use.
type piece struct {
	data unsafe.Pointer
	size uintptr
}

type pieceTag struct {
	piece  int
	offset uintptr
	tag    uint64
}

type release struct{ source, when string }

// A poisoned word has poisonMark in its high half, and in its low half poisonBase plus an index into releases. The
// halves are only ever handled apart, so that no dead frame leaves a whole one behind.
const (
	poisonMark = 0xdead5107
	poisonBase = 0xc0500000
)

var (
	releases     []release
	releaseIndex map[release]int
)

// reserveSlots gives the index of the first.
func reserveSlots(n int) int {
	if current.slots == nil {
		current.slots = &slotStore{idle: map[int]*slot{}}
	}
	store := current.slots
	first := len(store.reserved)
	for ; n > 0; n-- {
		store.reserved = append(store.reserved, nil)
	}
	return first
}

// releaseSlots releases all from the first on.
func releaseSlots(first int, when string) {
	store := current.slots
	for _, s := range store.reserved[first:] {
		if s != nil {
			s.release(when)
			s.next, store.idle[s.site] = store.idle[s.site], s
		}
	}
	store.reserved = store.reserved[:first]
}

func takeSlot(index, site int, source string) *slot {
	store := current.slots
	s := store.reserved[index]
	if s != nil {
		s.release("when its site ran again")
	} else if s = store.idle[site]; s != nil {
		store.idle[site] = s.next
	} else {
		s = &slot{site: site, source: source}
	}
	store.reserved[index], s.isSpilled = s, false
	return s
}

// slotAllocates reports whether this use of a slot has to make its objects.
func slotAllocates(s *slot) bool { return !s.isMade || s.isSpilled }

// growSlot gives the length of the array that must be made for a use with n elements, or -1. A slot with a limit has
// just that room, and one without grows to its largest use.
func growSlot(s *slot, n, limit int) int {
	switch {
	case limit > 0 && n > limit:
		s.isSpilled = true
		return n
	case s.room > 0 && n <= s.room:
		return -1
	}
	s.room = max(n, limit)
	return s.room
}

// slotRoom is the room of a new map, whose slot keeps its table.
func slotRoom(s *slot, asked int) int {
	s.isMap = true
	return max(asked, s.room)
}

// fillSlot notes that the n values at p are a slot's.
func fillSlot(s *slot, t zhbox.Type, p unsafe.Pointer, n int) {
	s.isMade = s.isMade || !s.isSpilled
	if size := zhbox.SizeOf(t) * uintptr(n); size > 0 && p != nil && !s.isSpilled {
		s.pieces = append(s.pieces, piece{p, size})
	}
}

//go:noinline
func (s *slot) release(when string) {
	if len(s.pieces) > 0 && s.released.when != when {
		s.released = release{s.source, when}
		s.poison = poisonBase + uint32(indexOfRelease(s.released))
	}
	for _, p := range s.pieces {
		if s.isMap {
			s.room = max(s.room, *(*int)(p.data))
		}
		const word = 8
		halves := (*struct{ low, high uint32 })(p.data)
		halves.low, halves.high = s.poison, poisonMark
		for done, all := uintptr(word), (p.size+word-1)&^(word-1); done < all; done *= 2 {
			zhbox.Memmove(unsafe.Add(p.data, done), p.data, min(done, all-done))
		}
	}
	clear(s.pieces)
	s.pieces = s.pieces[:0]
}

func indexOfRelease(r release) int {
	index, ok := releaseIndex[r]
	if !ok {
		if releaseIndex == nil {
			releaseIndex = map[release]int{}
		}
		index = len(releases)
		releases, releaseIndex[r] = append(releases, r), index
	}
	return index
}

// isNewToSlots puts a tag on an address, if that is in a slot, and reports whether no earlier use had it there.
func isNewToSlots(p unsafe.Pointer, tag uint64) bool {
	if current.slots == nil {
		return true
	}
	reserved := current.slots.reserved
	for i := len(reserved) - 1; i >= 0; i-- {
		if s := reserved[i]; s != nil {
			for j, piece := range s.pieces {
				if offset := uintptr(p) - uintptr(piece.data); offset < piece.size {
					return s.addTag(pieceTag{j, offset, tag})
				}
			}
		}
	}
	return true
}

func (s *slot) addTag(tag pieceTag) (isNew bool) {
	if s.tags == nil {
		s.tags = map[pieceTag]bool{}
	}
	isNew, s.tags[tag] = !s.tags[tag], true
	return isNew
}

// checkPoison is called for a word whose high half is the mark. It returns if that was chance.
//
//go:noinline
func checkPoison(word *uint32) {
	if index := *word - poisonBase; index < uint32(len(releases)) {
		r := releases[index]
		fatal("use of a released slot\n\tthe slot of " + r.source + "\n\twas released " + r.when + "\n\tand is used here:")
	}
}
