package testing

// Bills that span goroutines. Each goroutine works for an account: that of its top-level test, or nobody's.

const (
	nobody = 0
	// harness is the account of this package's own work. go2cs writes that by hand, so it is on no such bill.
	harness = -1
)

// workFor moves the running goroutine to an account. Those that it starts begin with the same.
func workFor(account int) (previous int)

// A billID names an open bill. Once that is closed, nothing can be done to it.
type billID uint64

// openAccountBill takes the charges of one account, and openProgramBill those of all but the harness.
func openAccountBill(account int) billID
func openProgramBill() billID

func pauseBill(bill billID, paused bool)
func clearBill(bill billID)
func billTotal(bill billID) (counted, bytes uint64)

// closeBill gives the bill to the host, and dropBill to nobody.
func closeBill(bill billID, label, kind string, runs int)
func dropBill(bill billID)

// accounts counts those that have been given out.
var accounts int

// openWholeBill starts the bill of a top-level test, if -test.billtests asks for one.
func (c *common) openWholeBill() {
	if options.billTests && c.parent.name == "" && !c.isBenchmark && !c.isNested() {
		accounts++
		c.account = accounts
		c.wholeBill = openAccountBill(c.account)
	}
}

// closeWholeBill makes no bill of a test that did not run to its end.
func (c *common) closeWholeBill() {
	switch {
	case c.wholeBill == 0:
	case c.skipped:
		dropBill(c.wholeBill)
	case c.wasCutShort:
		closeBill(c.wholeBill, c.name, "test", 0)
	default:
		closeBill(c.wholeBill, c.name, "test", 1)
	}
}

// cutShort notes that part of the test, and so of those around it, will never run.
func (c *common) cutShort() {
	for test := c; test != nil; test = test.parent {
		test.wasCutShort = true
	}
}
