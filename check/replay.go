package check

import (
	"cmp"
	"context"

	"github.com/prepcheck/prepcheck/outcome"
)

// The steps of a run on a solver's model, and of all such runs for one function. Most of them lead nowhere.
const (
	replaySteps    = 600_000
	allReplaySteps = 20 * replaySteps
)

// replayer runs both sides on the solver's models.
type replayer struct {
	*inquiry
	stepsLeft int64
	// endless holds the first input on which the sides differ, though the original does not end.
	// It is the last resort, as each run of such a finding goes on to the step limit.
	endless []outcome.Input
}

func (q *inquiry) newReplayer() *replayer {
	brief := *q.Checker
	brief.Limits.Steps = min(replaySteps, cmp.Or(q.Limits.Steps, replaySteps))
	return &replayer{inquiry: &inquiry{Checker: &brief, r: q.r}, stepsLeft: allReplaySteps}
}

// differs reports whether the original ends on an input, and the optimized side does something else.
func (p *replayer) differs(ctx context.Context, input outcome.Input) bool {
	if p.stepsLeft <= 0 {
		return false
	}
	replayed, err := p.again(ctx, p.on(input), Equiv)
	if err != nil || replayed.BeforeProfile == nil {
		return false
	}
	p.stepsLeft -= replayed.BeforeProfile.Steps
	switch {
	case len(replayed.Findings) == 0:
		return false
	case replayed.Expected.Conclusive():
		return true
	case p.endless == nil:
		p.endless = []outcome.Input{input}
	}
	return false
}
