package constructs

import (
	"cmp"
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
	exits = []string{"break", "continue", "return"}
	// kin are constructs that stand for another.
	kin = map[string]string{"??": "match", "?.": "match", "as()": "is()"}
	// tellingMethods are those that a compiler treats in ways of their own.
	tellingMethods = []string{"substring()", "toString()", "is()", "own toString()"}
)

// Resembles reports whether the combinations of two shrunk programs have one essence.
func (c Combination) Resembles(other Combination) bool {
	return maps.Equal(c.essence(), other.essence())
}

// HasExitsOf reports whether two combinations have the same kinds of exit, which a compiler picks a loop's route by.
func (c Combination) HasExitsOf(other Combination) bool {
	return !slices.ContainsFunc(exits, func(exit string) bool { return (c.all[exit] == 0) != (other.all[exit] == 0) })
}

// essence is what stands in an arm that may not run. Without any such, it is the rare constructs, as a bug that
// needs one of them shows in loops of many shapes. Without those, it is the shape of the loops.
func (c Combination) essence() set {
	nested, rare, shape := set{}, set{}, set{}
	for construct, at := range c.all {
		construct = cmp.Or(kin[construct], construct)
		inner, outer, isNested := strings.Cut(construct, " within ")
		switch {
		case isNested && inner == "assignment":
			nested["assignment within "+cmp.Or(kin[outer], outer)] = 1
		case isNested:
			nested["choice within "+cmp.Or(kin[outer], outer)] = 1
		case slices.Contains(details, construct):
		case strings.HasSuffix(construct, "()") && !slices.Contains(tellingMethods, construct):
		case construct == "loop":
			shape[construct] = at & place{1, noBranch}.implied()
		case slices.Contains(skeleton, construct):
			shape[construct] = at & place{deepestLoop, noBranch}.implied()
		default:
			rare[construct] |= at & place{1, noBranch}.implied()
		}
	}
	switch {
	case len(nested) > 0:
		return nested
	case len(rare) > 0:
		rare["loop"] = min(shape["loop"], 1)
		return rare
	case len(shape) > 1 || shape["loop"] > (place{}).bit(): // one plain loop says nothing
		return shape
	}
	return c.all
}
