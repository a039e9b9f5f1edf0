package sync

// The real Pool indexes padded per-processor arrays by address. With one processor, a stack will do.

import (
	"internal/zhbox"
	"unsafe"
)

// A stock is what a Pool has been given between two collections.
type stock struct {
	first  any
	others []any
	queue  *poolChainElt
}

func (s *stock) take() (x any) {
	if x, s.first = s.first, nil; x == nil && len(s.others) > 0 {
		last := len(s.others) - 1
		x, s.others[last] = s.others[last], nil
		s.others = s.others[:last]
		s.chargeQueue()
	}
	return x
}

// chargeQueue is go2cs's cost of adding to the queue that holds all but the first, or of taking from it.
func (s *stock) chargeQueue() {
	if zhbox.Rule("go") {
		return
	}
	if s.queue == nil {
		s.queue = new(poolChainElt)
	}
	// The head and tail are loaded, and then changed.
	zhbox.ChargeField(s.queue, &s.queue.poolDequeue)
	zhbox.ChargeField(&s.queue.poolDequeue, &s.queue.headTail)
	zhbox.ChargeField(&s.queue.poolDequeue, &s.queue.headTail)
}

// stocks is what a Pool's field local points to.
type stocks struct {
	young, old stock
	listed     bool
}

var stocksInUse []*stocks

func stocksOf(p *Pool) *stocks {
	if p.local == nil {
		zhbox.ChargeOpaque("a sync.Pool's per-processor lists")
		p.local = unsafe.Pointer(new(stocks))
	}
	return (*stocks)(p.local)
}

func (p *Pool) Put(x any) {
	if x == nil {
		return
	}
	s := stocksOf(p)
	if !s.listed {
		s.listed = true
		stocksInUse = append(stocksInUse, s)
	}
	if s.young.first == nil {
		s.young.first = x
	} else {
		s.young.others = append(s.young.others, x)
		s.young.chargeQueue()
	}
}

func (p *Pool) Get() any {
	s := stocksOf(p)
	x := s.young.take()
	if x == nil {
		zhbox.ChargeOpaque("searching a sync.Pool, whose size depends on the processors")
		x = s.old.take()
	}
	if x == nil && p.New != nil {
		x = p.New()
	}
	return x
}

func poolCleanup() {
	all := stocksInUse
	stocksInUse = nil
	for _, s := range all {
		s.young, s.old = stock{}, s.young
		if s.listed = s.old.first != nil || len(s.old.others) > 0; s.listed {
			stocksInUse = append(stocksInUse, s)
		}
	}
}
