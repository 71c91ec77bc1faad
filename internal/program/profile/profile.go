// Package profile says whether a tool takes a program. A profile is the set of
// traits that the tool refuses or gets wrong. Some traits show in a module's
// text, and the others in its run.
package profile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Traits is a set of the things that a program has or does.
type Traits uint32

// The traits that show in a module's text.
const (
	Bits          Traits = 1 << iota // unop and shifts
	Bitwise                          // &, | and ^
	BoolConstants                    // const true and const false
	UserBoxes                        // and fields
	Checked                          // checked arithmetic
	Variants                         // values of enums
	CallValues                       // calls through a value that holds a name
	Safepoints                       // safepoint and barrier
	NativeHelpers                    // string helpers that only Hakorune's native runtime has
	Helpers                          // the helpers of arrays, maps and handles
	PhiSwap                          // a phi reads another of its block
	LatePhis                         // a phi stands after another instruction
	OddIDs                           // ids or an entry that Hakorune's reader or writer does not keep
	Unsupported                      // what prepcheck does not model

	// The traits that show in a run. Those after Results are interp's Quirks.

	Edges   // a collection call has arguments that are not ordinary
	Results // what set or push gives is used, or what has gives is more than tested
	OddArguments
	StoredNulls
	StoredFloats
	Identity
	WideSearch
	Aborts
	BoxText
	RoundedEquality
	RepeatedText
	Releases

	// Departures holds the traits of a run on which Hakorune's VM departs from docs/mir.md.
	Departures = StoredNulls | StoredFloats | Identity | WideSearch | Aborts | BoxText | RoundedEquality | RepeatedText | Releases
)

// Profile describes what a tool takes. The zero Profile takes every program.
type Profile struct{ Refuses Traits }

// The profiles that have names.
var (
	// Ordinary holds the programs on which an unguarded, but correctly typed, rewrite to hot helpers is right.
	Ordinary = Profile{Edges | Results | OddArguments}
	// VM holds what Hakorune's v0 reader takes, its writer keeps, and its VM runs faithfully.
	VM = Profile{Bits | Bitwise | BoolConstants | UserBoxes | Checked | Variants | CallValues | Safepoints | NativeHelpers | Helpers |
		PhiSwap | LatePhis | OddIDs | Unsupported | Departures}
)

// Presets holds the profiles by the names that users give them.
var Presets = map[string]Profile{"default": {}, "ordinary": Ordinary, "vm": VM}

// Named returns the profile that takes what all of some presets take. Their names are joined by commas.
func Named(names string) (Profile, error) {
	var all Profile
	for name := range strings.SplitSeq(names, ",") {
		preset, known := Presets[name]
		if !known && name != "" {
			return Profile{}, fmt.Errorf("no preset named %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(Presets)), ", "))
		}
		all.Refuses |= preset.Refuses
	}
	return all, nil
}

// With returns the profile that also takes these traits.
func (p Profile) With(traits Traits) Profile { return Profile{p.Refuses &^ traits} }

// Outside returns the traits of a valid module that the profile refuses. The run
// must have been made with NoteQuirks, if the profile NeedsQuirks.
func (p Profile) Outside(m *mir.Module, run *interp.Profile) Traits {
	if p.Refuses == 0 {
		return 0
	}
	return p.Refuses & (ofText(m) | ofRun(m, run))
}

// NeedsQuirks reports whether the profile looks at a run's quirks.
func (p Profile) NeedsQuirks() bool { return p.Refuses&(Departures|OddArguments) != 0 }

// Takes runs a valid module, and reports whether it is inside the profile.
func (p Profile) Takes(ctx context.Context, m *mir.Module, setup outcome.Setup) bool {
	if p.Refuses == 0 {
		return true
	}
	_, run := interp.Run(ctx, m, interp.Options{Setup: setup, NoteQuirks: p.NeedsQuirks()})
	return p.Outside(m, run) == 0
}
