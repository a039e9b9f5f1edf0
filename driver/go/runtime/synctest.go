package runtime

import _ "unsafe"

// A bubble is the goroutines of a testing/synctest test. Its clock moves only when they are all blocked.
type bubble struct {
	clock
	caller  *g // waits in synctest.Run
	main    *g
	waiter  *g // waits in synctest.Wait
	problem string
}

// bubbleEpoch is the time at which a bubble starts: 2000-01-01 00:00 UTC.
const bubbleEpoch = 946684800e9

var bubbles []*bubble

//go:linkname runBubble internal/synctest.Run
func runBubble(f func()) {
	if current.bubble != nil {
		panic("synctest.Run called from within a synctest bubble")
	}
	b := &bubble{clock: clock{stopped: bubbleEpoch}, caller: current, main: spawn(f, false)}
	b.main.bubble = b
	bubbles = append(bubbles, b)
	ready(b.main)
	park("synctest.Run")
	if b.problem != "" {
		panic(plainError("deadlock: " + b.problem))
	}
}

//go:linkname awaitBubble internal/synctest.Wait
func awaitBubble() {
	b := current.bubble
	if b == nil {
		panic("goroutine is not in a bubble")
	}
	if b.waiter != nil {
		panic("wait already in progress")
	}
	b.waiter = current
	park("synctest.Wait")
}

//go:linkname isInBubble internal/synctest.IsInBubble
func isInBubble() bool { return current.bubble != nil }

//go:linkname timeIsBubbled time.runtimeIsBubbled
func timeIsBubbled() bool { return isInBubble() }

//go:linkname timeNano time.runtimeNano
func timeNano() int64 { return current.clock().read() }

//go:linkname timeNow time.runtimeNow
func timeNow() (sec int64, nsec int32, mono int64) {
	if b := current.bubble; b != nil {
		return b.stopped / 1e9, int32(b.stopped % 1e9), 0
	}
	return now()
}

// stepBubbles is called when no goroutine can run, and reports whether it has changed anything. If
// the world outside is stuck too, a bubble that can do nothing is deadlocked.
func stepBubbles(stuck bool) bool {
	for i, b := range bubbles {
		members, mainLives, durably := b.census()
		switch {
		case !durably && !stuck:
			continue
		case len(b.timers) > 0 && b.timers[0].when <= b.stopped:
			b.fireTimers()
		case b.waiter != nil:
			ready(b.waiter)
			b.waiter = nil
		case mainLives && b.skipToNextTimer():
		case members > 0 && !stuck:
			continue
		default:
			if mainLives {
				b.problem = "all goroutines in bubble are blocked"
			} else if members > 0 {
				b.problem = "main bubble goroutine has exited but blocked goroutines remain"
			}
			bubbles = append(bubbles[:i], bubbles[i+1:]...)
			ready(b.caller)
		}
		return true
	}
	return false
}

// census counts the bubble's goroutines. They are not blocked durably if one waits for a pipe or a lock.
func (b *bubble) census() (members int, mainLives, durably bool) {
	durably = true
	for gp := oldest; gp != nil; gp = gp.younger {
		if gp.bubble == b {
			members++
			mainLives = mainLives || gp == b.main
			durably = durably && gp.state != "IO wait" && gp.state != "sync.Mutex.Lock" && !hasPrefix(gp.state, "sync.RWMutex")
		}
	}
	return
}
