// Package constructs says which constructs of the language a program uses, and where. Those
// that are left in a shrunk program are the combination that its bug needs: findings are
// folded by it, and a campaign goes on mostly without it.
package constructs

import (
	"maps"
	"slices"
	"strings"
)

// Combination is the constructs of one program.
type Combination struct {
	all set
	// nests holds those of each outermost loop, since a compiler lowers each nest by itself.
	nests []set
}

// set gives the places of each construct.
type set map[string]places

// place says how deep a construct stands: in loops, and in branches within the innermost one.
type place struct{ loops, branch int }

// The branches. An else and a nested if each count as an if too.
const (
	noBranch = iota
	inIf
	inElse
	inNestedIf
)

const deepestLoop = 2

var (
	loopTexts   = [...]string{"", " in a loop", " in an inner loop"}
	branchTexts = [...]string{"", " in an if", " in an else", " in a nested if"}
)

// places has a bit for each place.
type places uint16

func (p place) bit() places { return 1 << (p.loops*len(branchTexts) + p.branch) }

// implied returns the place and all that are less specific: what is in an inner loop is in a loop.
func (p place) implied() places {
	var all places
	for loops := range p.loops + 1 {
		all |= place{loops, noBranch}.bit() | place{loops, min(p.branch, inIf)}.bit() | place{loops, p.branch}.bit()
	}
	return all
}

func (s set) contains(other set) bool {
	for construct, needed := range other {
		if needed&^s[construct] != 0 {
			return false
		}
	}
	return true
}

// Contains reports whether c has all of another combination, with what shares a loop there sharing one here.
func (c Combination) Contains(other Combination) bool {
	if !c.all.contains(other.all) {
		return false
	}
	for _, needed := range other.nests {
		if !slices.ContainsFunc(c.nests, func(nest set) bool { return nest.contains(needed) }) {
			return false
		}
	}
	return true
}

// IsEmpty reports whether the program has only what any program has.
func (c Combination) IsEmpty() bool { return len(c.all) == 0 }

// Names lists each construct with its most specific places.
func (c Combination) Names() []string {
	var names []string
	for _, construct := range slices.Sorted(maps.Keys(c.all)) {
		var said places
		for loops := deepestLoop; loops >= 0; loops-- {
			for branch := inNestedIf; branch >= noBranch; branch-- {
				at := place{loops, branch}
				if c.all[construct]&^said&at.bit() != 0 {
					names, said = append(names, construct+branchTexts[branch]+loopTexts[loops]), said|at.implied()
				}
			}
		}
	}
	return names
}

func (c Combination) String() string { return strings.Join(c.Names(), ", ") }
