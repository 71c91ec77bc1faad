package gen

import (
	"fmt"
	"slices"
	"strings"
)

// Features is a set of the things that programs may hold.
type Features uint32

// The features, in the order of FeatureList.
const (
	Arrays Features = 1 << iota
	Maps
	Strings
	Floats
	Boxes
	Functions
	Recursion
	Jumps
	Irreducible
	PhiSwap
	Aliasing
	Mixed
	Edges
	Results
	Algebra
	Redundancy
	Hoisting
	Kernels
	Traps
	Bits
	TypeOps
	Irregular
	Shuffle
	Helpers

	// DefaultFeatures leaves out only Helpers, which compilers do not write.
	DefaultFeatures = Helpers - 1
)

// FeatureList names and describes each feature.
var FeatureList = []struct{ Name, About string }{
	{"arrays", "arrays"},
	{"maps", "maps"},
	{"strings", "strings and their methods"},
	{"floats", "floats"},
	{"boxes", "user boxes, with fields and with their own get and push"},
	{"functions", "calls of other functions"},
	{"recursion", "functions that call themselves"},
	{"jumps", "break, continue and early return"},
	{"irreducible", "loops with two entries"},
	{"phi-swap", "phis that read each other"},
	{"aliasing", "one collection under several names"},
	{"mixed", "values that change type, and arrays merged with maps"},
	{"edges", "arguments that are not ordinary: indexes outside an array, absent keys"},
	{"results", "uses of what set and push give, and of has other than in a branch"},
	{"algebra", "identities, and operations on constants at the edges"},
	{"redundancy", "repeated and nearly repeated expressions, loads and stores"},
	{"hoisting", "loop-invariant work, safe and unsafe to hoist"},
	{"kernels", "loop nests shaped like matmul, maplin, arraymap and linidx"},
	{"traps", "a trap at the end of the run"},
	{"bits", "unop and shifts"},
	{"typeops", "type checks and casts"},
	{"irregular", "what Hakorune's VM treats irregularly, such as floats in containers"},
	{"shuffle", "odd numbering and order of values and blocks, and unreachable blocks"},
	{"helpers", "calls of hot helpers (off by default)"},
}

// Presets holds, by name, the features that each preset leaves out.
var Presets = map[string]Features{
	"default":  0,
	"ordinary": Edges | Results,
	"vm":       Boxes | PhiSwap | Bits | TypeOps | Irregular,
}

// Steer applies a preset, which may be several joined by commas, and then a list
// of features: "name" or "+name" puts one in every program, and "-name" in none.
func (o *Options) Steer(preset string, features []string) error {
	for name := range strings.SplitSeq(preset, ",") {
		without, known := Presets[name]
		if !known && name != "" {
			return fmt.Errorf("no preset named %q: choose from default, ordinary, vm", name)
		}
		o.Without |= without
	}
	var names []string
	for _, feature := range FeatureList {
		names = append(names, feature.Name)
	}
	for _, item := range features {
		at := slices.Index(names, strings.TrimLeft(item, "+-"))
		if at < 0 {
			return fmt.Errorf("no feature named %q: choose from %s", item, strings.Join(names, ", "))
		}
		if strings.HasPrefix(item, "-") {
			o.Without, o.With = o.Without|1<<at, o.With&^(1<<at)
		} else {
			o.With |= 1 << at
		}
	}
	return nil
}
