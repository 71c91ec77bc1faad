// Package wasm runs MIR as machine code that Wasmtime's Cranelift compiles from
// WebAssembly, in this process and sandboxed. The runtime is compiled once for
// each engine; the programs of a batch are one module that links to it.
package wasm

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bytecodealliance/wasmtime-go/v37"

	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/lir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Options configures an Engine.
type Options struct {
	native.Options
	// Fuel makes Measure count the WebAssembly instructions that a run executes.
	Fuel bool
	// Watchdog stops a run with a step limit that takes far longer than that allows,
	// which only wrong native code can. It makes code a little slower.
	Watchdog bool
	// Parallel compiles on every core, which suits a caller that has no workers of its own.
	Parallel bool
}

// Engine is an outcome.Engine.
type Engine struct {
	options Options
	// runtimes has the runtime for each effort.
	runtimes [numEfforts]func() (*compiledRuntime, error)
}

// effort says how hard Cranelift tries.
type effort int

const (
	full effort = iota
	// little is for code that calls the runtime where it could inline it.
	little
	// smallFrames is little, but with the register allocator that reuses the slots of a frame.
	smallFrames
	numEfforts
)

// New returns an engine. It does no work until it is used.
func New(options Options) *Engine {
	e := &Engine{options: options}
	for effort := range numEfforts {
		e.runtimes[effort] = sync.OnceValues(func() (*compiledRuntime, error) { return compileRuntime(options, effort) })
	}
	return e
}

// stackBytes holds 1,024 calls of all but large functions, and fits the stack of a thread, which is 2 MiB under ulimit -s unlimited.
const stackBytes = 3 << 19

type compiledRuntime struct {
	engine  *wasmtime.Engine
	module  *wasmtime.Module
	imports []*lir.Func
	alarms  atomic.Int64 // how often the watchdog has gone off
}

func compileRuntime(options Options, effort effort) (*compiledRuntime, error) {
	config := wasmtime.NewConfig()
	config.SetConsumeFuel(options.Fuel)
	config.SetParallelCompilation(options.Parallel)
	config.SetEpochInterruption(options.Watchdog)
	config.SetMaxWasmStack(stackBytes)
	config.SetNativeUnwindInfo(false)
	fitAddressSpace(config)
	if effort != full {
		config.SetCraneliftOptLevel(wasmtime.OptLevelNone)
	}
	if effort == little {
		config.SetCraneliftFlag("regalloc_algorithm", "single_pass")
	}
	library, _ := native.Runtime()
	var exported, defined []*lir.Func
	for _, f := range library.Funcs {
		if !f.Host && (!f.Inline || effort != full && f.Exported() && !f.IsFormula()) {
			defined, exported = append(defined, f), append(exported, f)
		}
	}
	code, imports, err := encode(defined, exported)
	if err != nil {
		return nil, err
	}
	r := &compiledRuntime{engine: wasmtime.NewEngineWithConfig(config), imports: imports}
	r.module, err = wasmtime.NewModule(r.engine, code)
	return r, err
}

// Run compiles the jobs as one module, and runs each.
func (e *Engine) Run(ctx context.Context, jobs ...outcome.Job) []outcome.Outcome {
	return native.Outcomes(e.Measure(ctx, jobs...))
}

// Measure is Run, with what each run cost.
func (e *Engine) Measure(ctx context.Context, jobs ...outcome.Job) []native.Result {
	results := make([]native.Result, len(jobs))
	runs := make([]*run, len(jobs))
	for i, job := range jobs {
		runs[i] = &run{Job: job, result: &results[i]}
	}
	for _, tier := range []native.Tier{e.options.Tier, native.General, native.Frugal} {
		if len(runs) > 0 {
			runs = e.runAll(ctx, tier, runs)
		}
	}
	return results
}

// run is one job on its way through the tiers.
type run struct {
	outcome.Job
	result  *native.Result
	start   *lir.Func
	printed int64
}

// runAll returns the runs that gave up.
func (e *Engine) runAll(ctx context.Context, tier native.Tier, runs []*run) (again []*run) {
	unit := native.NewUnit(e.options.Options)
	var lowered []*run
	var starts []*lir.Func
	began, effort := time.Now(), full
	for _, r := range runs {
		if tier == native.Frugal {
			effort = smallFrames
		} else if e.options.Tier == native.Quick || e.options.Fuel || native.IsHuge(r.Module) {
			effort = little
		}
		var err error
		if r.start, err = unit.Lower(r.Job, tier); err != nil {
			r.result.Detail = err.Error()
			continue
		}
		lowered, starts = append(lowered, r), append(starts, r.start)
	}
	if len(lowered) == 0 {
		return nil
	}
	s, failure := e.newSession(ctx, e.runtimes[effort], unit, starts)
	if s == nil && len(lowered) > 1 { // one program must not fail its neighbours
		for _, r := range lowered {
			again = append(again, e.runAll(ctx, tier, []*run{r})...)
		}
		return again
	}
	if s == nil {
		lowered[0].result.Outcome = failure
		return nil
	}
	defer s.close()
	compiling := time.Since(began) / time.Duration(len(lowered))
	for _, r := range lowered {
		r.result.CompileTime += compiling
		if s.execute(r, tier) {
			again = append(again, r)
		}
	}
	return again
}
