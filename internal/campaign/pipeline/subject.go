package pipeline

import (
	"context"
	"fmt"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/internal/subject/pass"
	"github.com/prepcheck/prepcheck/mir"
)

// SubjectOf returns the subject that is one optimizer, or none for nil. This is the one place that asks what an optimizer is.
func SubjectOf(optimizer check.Optimizer) check.Subject {
	traits := check.Traits{Name: "your optimizer"}
	switch o := optimizer.(type) {
	case nil:
		return nil
	case aotprep.Optimizer:
		traits = builtInTraits(o)
	case *command.Optimizer:
		traits = check.Traits{Name: fmt.Sprintf("the optimizer %q", o.Text), Process: true, Starts: !o.Persistent}
		compiled, isPass := o.InProcess.(*pass.Pass)
		if isPass { // it starts no process, but takes about as long
			traits.Starts, traits.Coverage = true, compiled.Coverage
		}
	}
	return check.Subject{check.Optimizing(optimizer, traits)}
}

func builtInTraits(o aotprep.Optimizer) check.Traits {
	return check.Traits{
		Name: "the built-in optimizer", WholeProgram: true,
		Blame: func(ctx context.Context, m *mir.Module, fails func(*mir.Module) bool) (check.Culprit, bool) {
			culprit, found := o.Blame(ctx, m, fails)
			return check.Culprit(culprit), found
		},
		Watched: func(tell func(string)) check.Tool {
			watched := o
			watched.Allow = func(r aotprep.Rewrite) bool {
				tell(r.Pass + ": " + r.Rule)
				return true
			}
			return SubjectOf(watched)[0]
		},
	}
}
