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
	// quick is for programs that are best compiled with little effort.
	runtime, quick func() (*compiledRuntime, error)
}

// New returns an engine. It does no work until it is used.
func New(options Options) *Engine {
	lazily := func(quick bool) func() (*compiledRuntime, error) {
		return sync.OnceValues(func() (*compiledRuntime, error) { return compileRuntime(options, quick) })
	}
	return &Engine{options, lazily(false), lazily(true)}
}

// stackBytes holds 1,024 calls with large frames, and fits the stack of a thread.
const stackBytes = 2 << 20

type compiledRuntime struct {
	engine  *wasmtime.Engine
	module  *wasmtime.Module
	imports []*lir.Func
	alarms  atomic.Int64 // how often the watchdog has gone off
}

func compileRuntime(options Options, quick bool) (*compiledRuntime, error) {
	config := wasmtime.NewConfig()
	config.SetConsumeFuel(options.Fuel)
	config.SetParallelCompilation(options.Parallel)
	config.SetEpochInterruption(options.Watchdog)
	config.SetMaxWasmStack(stackBytes)
	config.SetNativeUnwindInfo(false)
	fitAddressSpace(config)
	if quick {
		config.SetCraneliftOptLevel(wasmtime.OptLevelNone)
		config.SetCraneliftFlag("regalloc_algorithm", "single_pass")
	}
	library, _ := native.Runtime()
	var exported, defined []*lir.Func
	for _, f := range library.Funcs {
		if !f.Host && (!f.Inline || quick && f.Exported() && !f.IsFormula()) {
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
	if again := e.runAll(ctx, e.options.Tier, runs); len(again) > 0 {
		e.runAll(ctx, native.General, again)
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
	began, runtime := time.Now(), e.runtime
	for _, r := range runs {
		if e.options.Tier == native.Quick || e.options.Fuel || native.IsHuge(r.Module) {
			runtime = e.quick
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
	s, failure := e.newSession(ctx, runtime, unit, starts)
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
		if s.execute(r) {
			again = append(again, r)
		}
	}
	return again
}
