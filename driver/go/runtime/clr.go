package runtime

// What converted code meets in .NET, and Go code never does.

import "internal/zhbox"

// hangInOwnCall stands for a method that does nothing but call itself.
func hangInOwnCall() {
	printstring("zhbox: this call binds to the method that makes it, so the converted program would hang\n\n")
	printstring(traceback(current, "running"))
	zhbox.Exit(hangStatus)
}

func crashNilDelegate() {
	crash("ArgumentException", "a nil func was given another func type")
}

func crashOutsideLiteral() {
	crash("IndexOutOfRangeException", "the index into a string literal is out of range")
}

// An untypedInt is a named constant of no type, as a type argument.
type untypedInt int

// hasDelegateOf reports whether a func of type have is of the same C# type as one of want, which has no
// delegate type of its own.
func hasDelegateOf(have, want zhbox.Type) bool {
	if have == want || have == 0 || zhbox.Underlying(have) != zhbox.Underlying(want) {
		return have == want
	}
	name, _ := zhbox.NameOf(have)
	_, _, method := zhbox.MethodOf(have, 0)
	return method == 0 && (name == "" || name[len(name)-1] != ']')
}

// doubtLookalike comes before an interface that holds a have is asked for want, an unnamed array or struct. C# does not
// see an array's length, and converts between unnamed structs by the names of their fields.
func doubtLookalike(have, want zhbox.Type) {
	if have == 0 || have == want || zhbox.KindOf(have) != zhbox.KindOf(want) || zhbox.Underlying(have) != have {
		return
	}
	haveElem, _, _ := zhbox.Shape(have)
	if wantElem, _, _ := zhbox.Shape(want); haveElem == wantElem {
		zhbox.Distrust("go2cs may take an unnamed array or struct for another that looks like it")
	}
}

func crashNegativeSize() {
	crash("ArgumentOutOfRangeException", "the size of a new map is negative")
}
