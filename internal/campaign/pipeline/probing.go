package pipeline

import (
	"context"

	"github.com/prepcheck/prepcheck/check"
)

// probing is a campaign's budget for the prover, in steps. Each program adds a small share of what it
// cost to check, and one is probed whenever there is credit. So the results do not depend on the machine.
type probing struct {
	credit  int64
	started bool
}

// The steps that a program earns for each 8 instructions: about 3% of the time that it takes.
const (
	earnedByInterpreter = 2
	earnedByEngine      = 10
	earnedByProcess     = 30
	// A process is slow enough that a short campaign can afford some questions too.
	advanceForProcess = 2_000_000
)

// probe looks deeper into a generated program, if the budget allows.
func (p *Pipeline) probe(ctx context.Context, checker *check.Checker, checked *Checked) error {
	if p.ProofEffort <= 0 || checked.Index == nil || len(checked.Results) == 0 {
		return nil
	}
	rate := int64(earnedByInterpreter)
	if checker.Engine != nil {
		rate += earnedByEngine
	}
	if checker.Subject.Traits().Process {
		rate += earnedByProcess
		if !p.probing.started {
			p.probing.credit += advanceForProcess
		}
	}
	p.probing.started = true
	p.probing.credit += int64(p.ProofEffort) * rate * int64(checked.Before.Size()) / 8
	if p.probing.credit <= 0 {
		return nil
	}
	steps, err := checker.Probe(ctx, checked.Results[0])
	p.probing.credit -= steps
	return err
}
