package wasm

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/outcome"
)

// Program is a module that is compiled once, to be run many times. It is safe for concurrent use.
type Program struct {
	// tiers compiles each tier when a run first needs it.
	tiers []func() (*compiledUnit, outcome.Outcome)
	// skipsFirst is set once the first tier has given up a run that returned, as it would likely do again.
	skipsFirst atomic.Bool
}

// Compile compiles a job's module from its entry, for arguments with the types of
// the job's own: any command line, if it has none. The rest of its Setup is ignored.
// The code is freed when the Program is collected.
func (e *Engine) Compile(job outcome.Job) (*Program, error) {
	job.Limits.Steps = 1 // so that it counts them, and can be interrupted
	p := &Program{}
	for _, tier := range e.tiers() {
		p.tiers = append(p.tiers, sync.OnceValues(func() (*compiledUnit, outcome.Outcome) { return e.compile(tier, job) }))
	}
	unit, failure := p.tiers[0]()
	if unit == nil {
		return nil, errors.New(failure.Detail)
	}
	return p, nil
}

// Run runs the program in a memory of its own, with the setup's arguments, environment, limits and streams.
// Arguments of other types than it was compiled for make the outcome Unavailable.
func (p *Program) Run(ctx context.Context, setup outcome.Setup) outcome.Outcome {
	r := &run{Job: outcome.Job{Setup: setup}, result: &native.Result{}}
	tiers := p.tiers
	if p.skipsFirst.Load() {
		tiers = tiers[1:]
	}
	for _, compile := range tiers {
		if !r.attempt(ctx, compile) {
			break
		}
	}
	if r.result.GaveUp && r.result.End == outcome.Returned {
		p.skipsFirst.Store(true)
	}
	return r.result.Outcome
}

// attempt reports whether the run gave up.
func (r *run) attempt(ctx context.Context, compile func() (*compiledUnit, outcome.Outcome)) bool {
	var s *session
	unit, failure := compile()
	if unit != nil {
		s, failure = newSession(ctx, unit)
	}
	if s == nil {
		r.result.Outcome = failure
		return false
	}
	defer s.store.Close()
	return s.execute(r, unit.programs[0])
}
