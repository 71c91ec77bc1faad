package mir

// Effects is a set of the things that an instruction may do besides giving its result.
type Effects uint8

// The effects.
const (
	// MayTrap covers all that ends the run at once, for some operands.
	MayTrap Effects = 1 << iota
	// ReadsHeap means that the result depends on what an array, map or box holds.
	ReadsHeap
	// WritesHeap means that an element or field may change, or be added.
	WritesHeap
	// Shrinks means that an element or key may be removed.
	Shrinks
	// Allocates means that the result is an object of its own each time.
	Allocates
	// Outputs means that something is printed.
	Outputs

	// Pure is the empty set.
	Pure Effects = 0
	// AnyEffects is what everything that is not declared may do.
	AnyEffects = ^Effects(0)
	// Changes holds the effects that later instructions, or the user, can see.
	Changes = WritesHeap | Shrinks | Outputs
)

// Has reports whether e holds any effect of other.
func (e Effects) Has(other Effects) bool { return e&other != 0 }
