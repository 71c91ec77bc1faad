package trial

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/outcome"
)

// Call is a generic collection call of the optimized module, by positions.
type Call struct{ Function, Block, Index int }

// busiest is the input on which a call ran most often on ordinary arguments.
type busiest struct {
	Call
	runs  int64
	input *outcome.Input
}

// BusyProgram returns the inputs of the program that make these calls run most.
func (s *Search) BusyProgram(ctx context.Context, f *changes.Function, calls []Call, start outcome.Input, steps int64) []outcome.Input {
	t := s.newTrial(ctx, f.Code[changes.Before], nil)
	return t.busyInputs(calls, func() { t.tryProgram(start, steps) })
}

// BusyFunction does the same for the arguments of a function.
func (s *Search) BusyFunction(ctx context.Context, f *changes.Function, calls []Call) []outcome.Input {
	t := s.newTrial(ctx, f.Code[changes.Before], f)
	return t.busyInputs(calls, func() { t.tryFunction(Plan{AnyTypes: true}) })
}

func (t *trial) busyInputs(calls []Call, search func()) []outcome.Input {
	for _, call := range calls {
		t.busiest = append(t.busiest, busiest{Call: call})
	}
	search()
	var inputs []outcome.Input
	for i, b := range t.busiest {
		if b.input != nil && !slices.ContainsFunc(t.busiest[:i], func(earlier busiest) bool { return earlier.input == b.input }) {
			inputs = append(inputs, *b.input)
		}
	}
	return inputs
}

func (t *trial) noteCalls(input outcome.Input, after *interp.Profile) {
	for i, b := range t.busiest {
		runs := after.Functions[b.Function].At(b.Block, b.Index).Ordinary
		if runs > b.runs {
			t.busiest[i].runs, t.busiest[i].input = runs, &input
		}
	}
}
