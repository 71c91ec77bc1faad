package constructs

import (
	"maps"
	"slices"
	"strings"
)

var (
	// details come and go between the shrunk programs of one bug: the shrinker cannot trade all of them away.
	details = []string{
		"- or *", "unary -", "unary ~", "string", "call", "field", "store", "local", "copy of a variable", "own birth()", "plain condition",
		"counter test other than <", "counter read after its loop", "step in an if", "if", "effect", "update", "update of the body's own local",
	}
	// skeleton is what a compiler picks the route for a loop by.
	skeleton = []string{
		"loop", "break", "continue", "return", "else", "true as the condition", "compound condition", "early step", "two loops",
		"inner counter that outlives the outer loop", "step of an outer counter",
	}
	// tellingMethods are those that a compiler treats in ways of their own.
	tellingMethods = []string{"substring()", "toString()", "is()", "own toString()"}
)

// Resembles reports whether the combinations of two shrunk programs have one essence.
func (c Combination) Resembles(other Combination) bool {
	return maps.Equal(c.essence(), other.essence())
}

// essence is the rare constructs, as a bug that needs one of them shows in loops of many shapes. Without any, it is the shape of the loops.
func (c Combination) essence() set {
	rare, shape := set{}, set{}
	for construct, at := range c.all {
		switch {
		case slices.Contains(details, construct):
		case strings.HasSuffix(construct, "()") && !slices.Contains(tellingMethods, construct):
		case construct == "loop":
			shape[construct] = at & place{1, noBranch}.implied()
		case slices.Contains(skeleton, construct):
			shape[construct] = at & place{deepestLoop, noBranch}.implied()
		default:
			rare[construct] = at & place{1, noBranch}.implied()
		}
	}
	switch {
	case len(rare) > 0:
		return rare
	case len(shape) > 0:
		return shape
	}
	return c.all
}
