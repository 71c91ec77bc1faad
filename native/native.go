// Package native lowers MIR to the low-level IR, for the two emitters in the
// packages wasm and cc. Values whose type is proven are unboxed; a generic call
// dispatches on its receiver at run time, and a helper call is inlined.
package native

import (
	"strconv"
	"sync"

	"github.com/prepcheck/prepcheck/internal/typeflow"
	"github.com/prepcheck/prepcheck/native/lir"
	"github.com/prepcheck/prepcheck/native/rt"
	"github.com/prepcheck/prepcheck/native/speculate"
	"github.com/prepcheck/prepcheck/outcome"
)

// Tier says how hard the back end tries.
type Tier uint8

// The tiers.
const (
	// Fast is the whole pipeline, which bench times. Its code is speculative, and
	// leaves a run that breaks its assumptions to General.
	Fast Tier = iota
	// General assumes nothing.
	General
	// Quick is cheapest to compile: it calls the runtime instead of inlining it,
	// and never collects garbage. It leaves a run that fills the heap to General.
	Quick
	// Frugal is General with every function lowered as a huge one is. Its values are not
	// on the machine's stack, so it takes a run whose calls were too deep and too large for that.
	Frugal
)

// Options configures an engine.
type Options struct {
	Tier Tier
	// FirstCollection is the number of bytes allocated before garbage is first
	// collected, if not the default. Tests of the collector make it small.
	FirstCollection int64
	// Tamper, if set, may change each lowered function. It is the hook for planted bugs.
	Tamper func(*lir.Func)
}

const defaultFirstCollection = 4 << 20

// Runtime returns the runtime's functions, and the static data that they use.
var Runtime = sync.OnceValues(func() (*lir.Library, *Data) {
	data := newData()
	return lir.FromGo(rt.Source, data.text), data
})

// Unit is a set of programs that are compiled together, and share static data.
type Unit struct {
	Data *Data
	// Recurses is set if the calls of some program can nest as deep as is allowed.
	Recurses bool

	options  Options
	numFuncs int
}

// NewUnit returns an empty unit.
func NewUnit(options Options) *Unit {
	_, data := Runtime()
	if options.FirstCollection == 0 {
		options.FirstCollection = defaultFirstCollection
	}
	return &Unit{Data: data.clone(), options: options}
}

func (u *Unit) newFunc(params, results int) *lir.Func {
	u.numFuncs++
	return &lir.Func{Name: "f" + strconv.Itoa(u.numFuncs), NumParams: params, NumResults: results}
}

// Lower adds a program, and returns the function that runs it. That function's
// one parameter is the number of bytes of output that an earlier run, which
// gave up, has printed. It ends by calling the host's hostEnd.
func (u *Unit) Lower(job outcome.Job, tier Tier) (*lir.Func, error) {
	entry, err := job.Module.Entry(job.Entry)
	if err != nil {
		return nil, err
	}
	m := withSharedDispatch(withNamedCalls(job.Module))
	options := typeflow.Options{Entry: entry.Name, StopsAtUnsupported: true}
	p := &program{Unit: u, tier: tier, limits: job.Limits}
	if tier == Fast && IsHuge(m) {
		p.tier = General
	}
	if p.tier == Fast {
		p.analysis = speculate.Module(m.Clone(), options)
	} else {
		p.analysis = typeflow.Analyze(m, options)
	}
	return p.lower(p.analysis.Named(entry.Name)), nil
}
