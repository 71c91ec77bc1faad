// Package native lowers MIR to the low-level IR, for the two emitters in the
// packages wasm and cc. Values whose type is proven are unboxed; a generic call
// dispatches on its receiver at run time, and a helper call is inlined.
package native

import (
	"strconv"
	"sync"

	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
	"github.com/prepcheck/prepcheck/native/internal/speculate"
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
	Tamper          Tamper
	// Patient gives Fast code to functions several times as large, which can take a minute to compile.
	Patient bool
	// Coverage has the engine wasm fill in Outcome.Ran. It is for the General tier, which keeps code in its place.
	Coverage bool
}

// Tamper may change each lowered function. It is the hook for planted bugs.
type Tamper func(*lir.Func)

const defaultFirstCollection = 128 << 10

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
	// Huge is set if some program has a huge function, so that the unit is best compiled with little effort.
	Huge bool
	// Untraced, set before lowering, leaves out the code that notes where a run is.
	Untraced bool
	// PlainCompiler, set before lowering, says that the compiler which follows inlines
	// no recursion, and does not take the unchanging part of an address out of a loop.
	PlainCompiler bool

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

// Program is a module in the low-level IR.
type Program struct {
	// Start runs it, and ends by calling the host's hostEnd. Its parameters are the number of bytes
	// that an earlier run, which gave up, has printed; the limits on steps, memory and output; and the size of the Input.
	Start *lir.Func
	// Tier is General where Fast was asked for and the module does not suit it.
	Tier Tier
	// Places holds the instructions that a trace names by their numbers.
	Places []outcome.Place

	signature
	flags lineFlags
}

// Lower adds a program, for arguments with the types of the job's. It counts steps if the job limits them.
func (u *Unit) Lower(job outcome.Job, tier Tier) (*Program, error) {
	entry, err := job.Module.Entry(job.Entry)
	if err != nil {
		return nil, err
	}
	m := withSharedDispatch(withNamedCalls(job.Module))
	p := &program{
		Unit: u, tier: tier, source: job.Module, inputs: signatureOf(job.Args, len(entry.Params)),
		countsSteps: job.Limits.Steps > 0, hasWeak: m.HasOp(mir.OpWeakNew),
	}
	huge := isHugeModule(m) && (!u.options.Patient || isVastModule(m))
	u.Huge = u.Huge || huge
	if tier == Fast && (huge || p.hasWeak) { // speculation changes how long values live
		p.tier = General
	}
	options := typeflow.Options{Entry: entry.Name, Args: job.Args, StopsAtUnsupported: true}
	if p.tier == Fast {
		p.analysis = speculate.Module(m.Clone(), options, u.PlainCompiler)
	} else {
		p.analysis = typeflow.Analyze(m, options)
	}
	start := p.lower(p.analysis.Named(entry.Name))
	return &Program{Start: start, Tier: p.tier, Places: p.places, signature: p.inputs, flags: p.flags}, nil
}
