package hakogen

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/program/profile"
)

// features is a set of parts of the language. A section has only a few, so that each comes up often in it.
type features uint32

const (
	breaks features = 1 << iota
	continues
	returns
	elses
	innerLoops
	effects
	locals
	earlySteps
	oddLoops
	calls
	logic
	arithmetic
	// These are drawn less often.
	shadowing
	endless
	ternaries
	matches
	bitwise
	texts
	floats
	arrays
	maps
	boxes
	types
	assignments // as values
	cleanups
	sugar
	nulls
	corners // of the runtime
	// These are not drawn, but say where the generator is.
	inLoop
	outsideLoops
	mayLoop
	probing // odd headers
)

func (g *generator) drawFeatures() features {
	var drawn features
	for feature := features(1); feature < inLoop; feature <<= 1 {
		percent := 45
		if feature >= shadowing {
			percent = 17
		}
		if g.chance(percent) {
			drawn |= feature
		}
	}
	return drawn
}

// available returns the features that may be used here.
func (g *generator) available() features {
	available := g.features | outsideLoops | mayLoop
	if len(g.loops) > 0 {
		available ^= outsideLoops | inLoop
	}
	if len(g.loops) >= g.Depth || len(g.loops) > 0 && g.features&innerLoops == 0 {
		available &^= mayLoop
	}
	if slices.ContainsFunc(g.loops, func(l loop) bool { return l.measures }) {
		available &^= arrays
	}
	if g.probes&profile.OddHeader != 0 {
		available |= probing
	}
	return available
}
