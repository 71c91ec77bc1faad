package check

import (
	"cmp"
	"context"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/outcome"
)

// Most of the solver's models lead nowhere. So a run on one is bounded, and only a few for each function may be long.
const (
	replaySteps      = 600_000
	shortReplaySteps = 10_000
	mostLongReplays  = 4
)

// replayer runs both sides on the solver's models.
type replayer struct {
	*inquiry
	longRuns int
	// endless holds the first input on which the sides differ, though the original does not end.
	// It is the last resort, as each run of such a finding goes on to the step limit.
	endless []outcome.Input
}

func (q *inquiry) newReplayer() *replayer {
	brief := *q.Checker
	brief.Limits.Steps = min(replaySteps, cmp.Or(q.Limits.Steps, replaySteps))
	return &replayer{inquiry: &inquiry{Checker: &brief, r: q.r}}
}

// differs reports whether the original ends on an input, and the optimized side does something else.
func (p *replayer) differs(ctx context.Context, input outcome.Input) bool {
	if !p.endsSoon(ctx, input) {
		p.longRuns++
		if p.longRuns > mostLongReplays {
			return false
		}
	}
	replayed, err := p.again(ctx, p.on(input), Equiv)
	switch {
	case err != nil || len(replayed.Findings) == 0:
		return false
	case replayed.Expected.Conclusive():
		return true
	case p.endless == nil:
		p.endless = []outcome.Input{input}
	}
	return false
}

func (p *replayer) endsSoon(ctx context.Context, input outcome.Input) bool {
	setup := p.Setup().With(input)
	setup.Limits.Steps = shortReplaySteps
	ran, _ := interp.Run(ctx, p.r.Before, interp.Options{Setup: setup})
	return ran.End != outcome.StepLimit
}
