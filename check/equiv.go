package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/outcome"
)

// An optimized program hangs if it takes more than hangFactor times the
// original's steps, and hangSlack more. Where the step limit allows less than
// that, leastHangFactor is enough; below it, the run is inconclusive.
const (
	hangFactor      = 200
	hangSlack       = 2_000_000
	leastHangFactor = 10
)

// compare interprets the optimized module, and holds its outcome against the original's.
func (c *Checker) compare(ctx context.Context, r *Result) {
	options := r.options
	budget := hangFactor*r.BeforeProfile.Steps + hangSlack
	if r.Expected.Conclusive() {
		options.Limits.Steps = min(budget, cmp.Or(2*c.Limits.Steps, budget))
	} else if r.Expected.End != outcome.Unsupported {
		// Only the output so far can be compared, and the start of it shows most.
		options.Limits.Steps = min(r.BeforeProfile.Steps/8+hangSlack, cmp.Or(c.Limits.Steps, hangSlack))
	}
	if r.After == r.Before {
		r.Actual, r.AfterProfile = r.Expected, r.BeforeProfile
	} else {
		r.Actual, r.AfterProfile = interp.Run(ctx, r.After, options)
	}
	r.agreed = outcome.Equivalent(&r.Expected, &r.Actual)
	if !r.agreed && c.Waive&interp.UnusedTrap != 0 {
		r.waiveUnusedTraps(ctx)
	}
	if !r.agreed && c.Waive&interp.AllDifferences != 0 {
		options.Waive = c.Waive
		waived, profile := interp.Run(ctx, r.After, options)
		r.Waived = outcome.Equivalent(&r.Expected, &waived)
		r.agreed = r.Waived && r.Actual.Conclusive()
		if !r.agreed {
			r.Actual, r.AfterProfile, r.waive = waived, profile, c.Waive
		}
	}
	switch {
	case r.agreed || r.Waived && r.Source == nil:
	case c.Checks&Equiv != 0 || !r.Actual.Conclusive():
		r.judge(c.Checks&Equiv != 0)
	case c.Checks&Perf != 0:
		r.Inconclusive = "the programs differ, so their costs cannot be compared: run the equiv check"
	}
}

// Waivable returns the fewest differences between helpers and methods that, if
// they were allowed too, would make a mismatch go away; or none, if they would not.
func (r *Result) Waivable(ctx context.Context) interp.Differences {
	if !r.Expected.Conclusive() { // then no run can agree with it, and each would take very long
		return 0
	}
	agrees := func(waived interp.Differences) bool {
		options := r.options
		options.Waive = waived | r.waive
		options.Limits.Steps = hangFactor*r.BeforeProfile.Steps + hangSlack
		actual, _ := interp.Run(ctx, r.After, options)
		return outcome.Equivalent(&r.Expected, &actual)
	}
	needed := interp.AllDifferences
	if !agrees(needed) {
		return 0
	}
	for one := interp.Differences(1); one <= interp.AllDifferences; one <<= 1 {
		if agrees(needed &^ one) {
			needed &^= one
		}
	}
	return needed
}

// judge says what it means that the two outcomes are not equivalent.
func (r *Result) judge(mayReport bool) {
	expected, actual := &r.Expected, &r.Actual
	limited := actual.End == outcome.StepLimit || actual.End == outcome.MemoryLimit || actual.End == outcome.OutputLimit
	before, after := r.BeforeProfile.Steps, r.AfterProfile.Steps
	switch {
	case len(expected.Events) == 0 && bytes.HasPrefix(actual.Events, []byte("nyash.")):
		// It may be a helper that is right, so it is no mismatch.
		name, _, _ := bytes.Cut(actual.Events, []byte("("))
		r.Inconclusive = cmp.Or(r.Inconclusive, "the optimized program reached something unsupported: "+string(name))
	case mayReport && expected.Conclusive() && limited && after > leastHangFactor*before+hangSlack/2:
		r.report(Hang, "the original ends after %d steps, but the optimized program had not after %d", before, after).cause.Symptom = corpus.Endless
	case mayReport && (expected.Conclusive() && (actual.Conclusive() || actual.End == outcome.OutputLimit) || outcome.Diverged(expected, actual)):
		r.report(Mismatch, "the optimized program differs %s", outcome.FirstDifference(expected, actual))
	case r.Inconclusive == "":
		r.Inconclusive = "the optimized program " + actual.Ending()
	}
}

// checkEngine runs the optimized modules as native code, which must do just what the interpreter did.
// Only the interpreter makes up events.
func (c *Checker) checkEngine(ctx context.Context, results []*Result) {
	results = slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return len(r.Actual.Events) > 0 })
	if len(results) == 0 {
		return
	}
	jobs := make([]outcome.Job, len(results))
	for i, r := range results {
		jobs[i] = r.nativeJob(r.After, r.AfterProfile)
	}
	for i, native := range c.Engine.Run(ctx, jobs...) {
		r := results[i]
		switch {
		case outcome.Identical(&r.Actual, &native):
		case native.Conclusive() || native.End == outcome.Faulted || native.End == outcome.StepLimit ||
			native.End == outcome.Unsupported || native.End == outcome.OutputLimit || outcome.Diverged(&r.Actual, &native):
			r.report(Engine, "native code differs from the interpreter %s", outcome.FirstDifference(&r.Actual, &native))
			r.Actual = native
		default:
			r.Inconclusive = "as native code, the optimized program " + native.Ending()
		}
	}
}

// judgeProcess compares standard output and the exit code, which is all that a process shows.
func (r *Result) judgeProcess(stage Stage) {
	if stage.Failure != nil {
		f := r.report(Engine, "the runner %s", stage.Failure.Message)
		f.Runaway, f.cause = stage.Failure.TimedOut, corpus.Cause{Symptom: corpus.NoAnswer, What: "runner"}
		return
	}
	reference, ran := r.Actual, stage.Process
	if bytes.Equal(ran.Stdout, reference.Output) && ran.Status == reference.ExitCode() {
		return
	}
	r.Actual = outcome.Outcome{Output: ran.Stdout, Errors: reference.Errors, End: outcome.Exited, Detail: ran.Ending}
	difference := outcome.FirstDifference(&reference, &r.Actual)
	if difference.Line == 0 {
		difference.Expected += fmt.Sprintf(", which is exit status %d", reference.ExitCode())
	}
	f := r.report(Engine, "the runner differs from the interpreter %s", difference)
	if len(ran.Stdout) == 0 {
		f.Refusal = refusalIn(ran.Status, ran.Stderr)
	}
}
