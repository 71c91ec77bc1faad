// Package wasm runs MIR as machine code that Wasmtime's Cranelift compiles from
// WebAssembly, in this process and sandboxed. The programs of a batch are one module.
package wasm

import (
	"context"
	"time"

	"github.com/prepcheck/prepcheck/native"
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
	options   Options
	compilers [numEfforts]*compiler
}

// New returns an engine. It does no work until it is used.
func New(options Options) *Engine {
	e := &Engine{options: options}
	for effort := range numEfforts {
		e.compilers[effort] = newCompiler(options, effort)
	}
	return e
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
	for _, tier := range e.tiers() {
		if len(runs) > 0 {
			runs = e.runAll(ctx, tier, runs)
		}
	}
	return results
}

// tiers lists the tiers in the order in which a run tries them.
func (e *Engine) tiers() []native.Tier {
	return []native.Tier{e.options.Tier, native.General, native.Frugal}
}

// run is one job on its way through the tiers.
type run struct {
	outcome.Job
	result  *native.Result
	printed int64
}

// runAll returns the runs that gave up.
func (e *Engine) runAll(ctx context.Context, tier native.Tier, runs []*run) (again []*run) {
	began := time.Now()
	jobs := make([]outcome.Job, len(runs))
	for i, r := range runs {
		jobs[i] = r.Job
	}
	var s *session
	unit, failure := e.compile(tier, jobs...)
	if unit != nil {
		defer unit.close()
		s, failure = newSession(ctx, unit)
	}
	if s == nil && len(runs) > 1 { // one program must not fail its neighbours
		for _, r := range runs {
			again = append(again, e.runAll(ctx, tier, []*run{r})...)
		}
		return again
	}
	if s == nil {
		runs[0].result.Outcome = failure
		return nil
	}
	defer s.store.Close()
	compiling := time.Since(began) / time.Duration(len(runs))
	for i, r := range runs {
		r.result.CompileTime += compiling
		if s.execute(r, unit.programs[i]) {
			again = append(again, r)
		}
	}
	return again
}
