package interp

import (
	"fmt"
	"slices"
	"strings"
)

// Differences is a set of the ways in which a hot helper differs from its method.
type Differences uint8

// The differences, in the order of DifferenceNames.
const (
	ArrayGetAbsent Differences = 1 << iota // outside the array: 0, not null
	MapGetAbsent                           // an absent key: 0, not the message
	StoreResult                            // set and push give an int
	HasResult                              // has gives an int, not a bool
	IndexType                              // an index that is no int traps
	KeyType                                // a key that is no int traps
	ValueType                              // a stored value that is no int traps
	// UnusedTrap is an optimizer's, and no helper's: it drops an operation that would trap, if nothing uses the result.
	UnusedTrap
)

// DifferenceNames are the names by which users waive the differences.
var DifferenceNames = []string{
	"array-get-absent", "map-get-absent", "store-result", "has-result", "index-type", "key-type", "value-type", "unused-trap",
}

// AllDifferences holds every difference of the helpers.
const AllDifferences = ValueType<<1 - 1

// ParseDifferences reads a list of names, or "all".
func ParseDifferences(names []string) (Differences, error) {
	var set Differences
	for _, name := range names {
		switch at := slices.Index(DifferenceNames, name); {
		case name == "all":
			set = AllDifferences
		case at < 0:
			return 0, fmt.Errorf("no difference named %q: choose from %s, or all", name, strings.Join(DifferenceNames, ", "))
		default:
			set |= 1 << at
		}
	}
	return set, nil
}

// Names lists the differences in the set.
func (d Differences) Names() []string {
	var names []string
	for at, name := range DifferenceNames {
		if d&(1<<at) != 0 {
			names = append(names, name)
		}
	}
	return names
}
