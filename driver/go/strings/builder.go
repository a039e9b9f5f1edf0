package strings

// copyCheck is edited by hand in go2cs to keep the receiver's box, where Go hides it from escape analysis.
func (b *Builder) copyCheck() {
	if b.addr == b {
		return
	}
	if b.addr != nil {
		panic("strings: illegal use of non-zero Builder copied by value")
	}
	b.addr = b
}
