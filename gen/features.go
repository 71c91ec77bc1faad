package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/program/profile"
)

// Features is a set of the things that programs may hold.
type Features uint64

// The features.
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
	Shuffle
	Bitwise
	BoolConstants
	CallValues
	Safepoints
	Methods
	OddArguments
	ValueBoxes
	TypedFields
	Checked
	Variants
	Tables
	StringHelpers
	NativeHelpers
	Externs
	Names
	Arguments
	Weak
	Debug

	StoredNulls
	StoredFloats
	Identity
	WideSearch
	Aborts
	BoxText
	RoundedEquality
	RepeatedText
	Releases
	LatePhis

	Helpers
	OddIDs

	// Irregular is the group of things that Hakorune's VM treats irregularly.
	Irregular = StoredNulls | StoredFloats | Identity | WideSearch | Aborts | BoxText | RoundedEquality | RepeatedText | Releases | LatePhis
	// DefaultFeatures leaves out what Hakorune's compiler and optimizer do not write. It also leaves out
	// Checked, which JSON keeps in a function's metadata: Hakorune's own reader drops that, as many optimizers do.
	// And it leaves out Names, on which nearly every optimizer that follows calls fails before it is tried on anything else.
	DefaultFeatures = (Helpers - 1) &^ Checked &^ Names
)

// Feature names and describes a feature, or a group of them.
type Feature struct {
	Name  string
	Set   Features
	About string
	// traits is what a profile must take for the feature to be used.
	traits profile.Traits
}

// FeatureList holds every name that users can give.
var FeatureList = []Feature{
	{"arrays", Arrays, "arrays", 0},
	{"maps", Maps, "maps", 0},
	{"strings", Strings, "strings and their methods", 0},
	{"floats", Floats, "floats", 0},
	{"boxes", Boxes, "user boxes, with fields and with their own get and push", profile.UserBoxes},
	{"functions", Functions, "calls of other functions", 0},
	{"recursion", Recursion, "functions that call themselves", 0},
	{"jumps", Jumps, "break, continue and early return", 0},
	{"irreducible", Irreducible, "loops with two entries", 0},
	{"phi-swap", PhiSwap, "phis that read each other", profile.PhiSwap},
	{"aliasing", Aliasing, "one collection under several names", 0},
	{"mixed", Mixed, "values that change type, and arrays merged with maps", 0},
	{"edges", Edges, "arguments that are not ordinary: indexes outside an array, absent keys", profile.Edges},
	{"results", Results, "uses of what set and push give, and of has other than in a branch", profile.Results},
	{"algebra", Algebra, "identities, and operations on constants at the edges", 0},
	{"redundancy", Redundancy, "repeated and nearly repeated expressions, loads and stores", 0},
	{"hoisting", Hoisting, "loop-invariant work, safe and unsafe to hoist", 0},
	{"kernels", Kernels, "loop nests shaped like matmul, maplin, arraymap and linidx", 0},
	{"traps", Traps, "a trap at the end of the run", 0},
	{"bits", Bits, "unop and shifts", profile.Bits},
	{"typeops", TypeOps, "type checks and casts", 0},
	{"shuffle", Shuffle, "odd numbering and order of values and blocks, and unreachable blocks", 0},
	{"bitwise", Bitwise, "&, | and ^ on ints, and the first two on bools", profile.Bitwise},
	{"bool-constants", BoolConstants, "true and false as constants, not as comparisons", profile.BoolConstants},
	{"call-values", CallValues, "calls through a value that holds a name", profile.CallValues},
	{"safepoints", Safepoints, "safepoint instructions", profile.Safepoints},
	{"methods", Methods, "the rarer methods, such as insert, remove, sort, slice and getField", 0},
	{"odd-arguments", OddArguments, "extra arguments, and receivers repeated as the first", profile.OddArguments},
	{"value-boxes", ValueBoxes, "StringBox, IntegerBox, BoolBox and ConsoleBox", 0},
	{"typed-fields", TypedFields, "declared boxes, whose fields have ranges (with boxes)", 0},
	{"checked", Checked, "arithmetic in exact types, such as u8 (off by default)", profile.Checked},
	{"variants", Variants, "values of enums", profile.Variants},
	{"tables", Tables, "static tables", 0},
	{"string-helpers", StringHelpers, "chains of substring and +, and the helpers that replace them", 0},
	{"native-helpers", NativeHelpers, "the string helpers that Hakorune's VM lacks (with string-helpers)", profile.NativeHelpers},
	{"externs", Externs, "other prints, env.get, env.set and exit", 0},
	{"names", Names, "calls that depend on the rules for names and overrides (off by default)", 0},
	{"arguments", Arguments, "the entry's array of arguments", 0},
	{"weak", Weak, "weak references", 0},
	{"debug", Debug, "debug and keepalive instructions", 0},
	{"stored-nulls", StoredNulls, "null in an array or a map", profile.StoredNulls},
	{"stored-floats", StoredFloats, "floats in an array or a map", profile.StoredFloats},
	{"identity", Identity, "comparisons of references that have been in an array or a map", profile.Identity},
	{"wide-search", WideSearch, "searches from a position in a string that is not ASCII", profile.WideSearch},
	{"aborts", Aborts, "the least int by -1, endless recursion and panic", profile.Aborts},
	{"box-text", BoxText, "the text of a user box", profile.BoxText},
	{"rounded-equality", RoundedEquality, "the greatest int compared with the float 2^63", profile.RoundedEquality},
	{"repeated-text", RepeatedText, "a repeated receiver in substring, and on a ConsoleBox", profile.RepeatedText},
	{"releases", Releases, "release_strong", profile.Releases},
	{"late-phis", LatePhis, "phis after other instructions", profile.LatePhis},
	{"irregular", Irregular, "the ten above, which Hakorune's VM treats irregularly", 0},
	{"helpers", Helpers, "calls of the helpers of arrays and maps (off by default)", profile.Helpers},
	{"odd-ids", OddIDs, "any ids for parameters and the entry block (with shuffle; off by default)", profile.OddIDs},
}

// Presets holds, by name, the features that each preset leaves out.
var Presets = func() map[string]Features {
	presets := map[string]Features{}
	for name, preset := range profile.Presets {
		presets[name] = refusedBy(preset)
	}
	return presets
}()

func refusedBy(p profile.Profile) Features {
	var refused Features
	for _, feature := range FeatureList {
		if feature.traits&p.Refuses != 0 {
			refused |= feature.Set
		}
	}
	return refused
}

func (set Features) traits() profile.Traits {
	var traits profile.Traits
	for _, feature := range FeatureList {
		if feature.Set&set != 0 {
			traits |= feature.traits
		}
	}
	return traits
}

// Profile returns what these options keep to, and what a shrunk program must keep to as well.
func (o Options) Profile() profile.Profile {
	return profile.Profile{Refuses: o.preset.Refuses | o.Without.traits()}.With(o.With.traits())
}

// Steer applies a preset, which may be several joined by commas, and then a list
// of features: "name" or "+name" puts one in every program, and "-name" in none.
func (o *Options) Steer(preset string, features []string) error {
	named, err := profile.Named(preset)
	if err != nil {
		return err
	}
	o.preset.Refuses |= named.Refuses
	o.Without |= refusedBy(named)
	var names []string
	for _, feature := range FeatureList {
		names = append(names, feature.Name)
	}
	for _, item := range features {
		at := slices.Index(names, strings.TrimLeft(item, "+-"))
		if at < 0 {
			return fmt.Errorf("no feature named %q: choose from %s", item, strings.Join(names, ", "))
		}
		set := FeatureList[at].Set
		if strings.HasPrefix(item, "-") {
			o.Without, o.With = o.Without|set, o.With&^set
		} else {
			o.With |= set
		}
	}
	return nil
}

// Allows reports whether programs may have all of these features.
func (o Options) Allows(features Features) bool {
	return (DefaultFeatures&^o.Without|o.With)&features == features
}
