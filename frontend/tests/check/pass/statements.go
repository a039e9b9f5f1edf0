package p

type (
	point  struct{ x, y int }
	shape  interface{ area() float64 }
	ring   struct{ *point }
	events <-chan chan<- int
)

func (ring) area() float64 { return 0 }

func classify(v any, c events, m map[string][]*point) (n int, ok bool) {
	/* a comment with a } and a " */
	m = map[string][]*point{"}": {{1, 2}, {y: '{'}}, `"`: nil}
outer:
	for i := range 10 {
		switch t := v.(type) {
		case nil, bool:
			continue outer
		case shape:
			n += int(t.area())
		case ring:
			n += t.x << i
		}
		select {
		case reply, open := <-c:
			if ok = open; !ok {
				break outer
			}
			reply <- n
		default:
			goto done
		}
	}
done:
	switch _, ok = m[""]; {
	case ok && (point{} == point{1, 2}):
		fallthrough
	default:
		defer ring.area(ring{})
		panic(nil)
	}
}
