package check

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// dropOldFindings takes out the findings that the base has too, on that very program.
func (c *Checker) dropOldFindings(ctx context.Context, r *Result) error {
	found := len(r.Findings)
	if c.Base == nil || found == 0 && r.Skipped == "" || r.Given {
		return nil
	}
	base := *c
	base.Subject, base.Base, base.Try = slices.Concat(c.Base, c.Subject.Runners()), nil, false
	old, err := base.Of(ctx, Case{Before: r.Before, Input: r.Input, Source: r.Source})
	if err != nil {
		return err
	}
	if r.Skipped != "" && found == 0 {
		r.reportNewlySkipped(old)
		return nil
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return r.isNoWorse(&f, old) })
	r.Excused = len(r.Findings) < found
	return nil
}

// reportNewlySkipped makes a finding of a program that a compiler declines, if its base got it right.
func (r *Result) reportNewlySkipped(old *Result) {
	if old.Skipped != "" || old.Inconclusive != "" || len(old.Findings) > 0 {
		return
	}
	f := r.report(Crash, "the compiler declines a program that its base gets right: %s", r.Skipped)
	f.cause, f.Telling, f.Unrepeatable = corpus.Cause{Symptom: corpus.Miscompiled, What: "declines what its base takes"}, true, true
	r.Skipped = ""
}

func (r *Result) isNoWorse(f *Finding, old *Result) bool {
	was := old.Find(f.Kind)
	switch {
	case was == nil:
		return false
	case f.Kind == Missed:
		return missedRuns(f.Sites) <= missedRuns(was.Sites)
	case r.hasSuspects(f) && !r.suspectsAreAsIn(old.After):
		return false
	case f.Kind == Mismatch && f.Stage == was.Stage && onlyMends(&r.Expected, &old.Actual, &r.Actual):
		return true
	}
	return old.signature(was).Excuses(r.signature(f))
}

// hasSuspects reports whether other inputs may show more than the finding does. It is then
// the same failure only if the functions that it is about have come out the same.
func (r *Result) hasSuspects(f *Finding) bool {
	return len(r.suspects) > 0 && (f.Kind == Mismatch || f.Kind == Hang)
}

func (r *Result) suspectsAreAsIn(other *mir.Module) bool {
	return other != nil && !slices.ContainsFunc(changes.Between(other, r.After), func(f *changes.Function) bool {
		return r.suspects[f.Name] && len(f.Sites) > 0
	})
}

// onlyMends reports whether each line of now, and its ending, is either right or as old had it.
func onlyMends(expected, old, now *outcome.Outcome) bool {
	mends := func(expected, old, now []byte) bool {
		lines := func(text []byte) []string { return strings.Split(string(text), "\n") }
		right, was, is := lines(expected), lines(old), lines(now)
		for i, line := range is {
			if (i >= len(right) || line != right[i]) && (i >= len(was) || line != was[i]) {
				return false
			}
		}
		return len(is) == len(right) || len(is) == len(was)
	}
	return mends(expected.Output, old.Output, now.Output) && mends(expected.Errors, old.Errors, now.Errors) &&
		mends(expected.Events, old.Events, now.Events) && (outcome.EndAlike(expected, now) || outcome.EndAlike(old, now))
}

// Signature identifies a finding by its very program and by all that the failure shows.
func (r *Result) Signature(f *Finding) corpus.Signature {
	if !r.hasSuspects(f) {
		return r.signature(f)
	}
	suspect := r.After.Clone()
	suspect.Functions = slices.DeleteFunc(suspect.Functions, func(code *mir.Function) bool { return !r.suspects[code.Name] })
	return r.signature(f, suspect.Text())
}

func (r *Result) signature(f *Finding, code ...string) corpus.Signature {
	if f.IsCompilers() {
		return r.sourceSignature(f)
	}
	way, amount := append([]string{f.Stage}, code...), int64(0)
	actual := &r.Actual
	switch {
	case f.Kind == Missed:
		amount = missedRuns(f.Sites)
	case f.Kind == Slow:
		amount = int64(math.Ceil(float64(r.CostAfter) / float64(max(r.CostBefore, 1))))
	case f.Kind == Invalid || f.Kind == Crash || f.Runaway:
		way = append(way, f.cause.What)
	case actual.Conclusive() || actual.End == outcome.Exited:
		left := outcome.Digest(append([]outcome.Value{actual.Value}, actual.Arguments...)...)
		way = append(way, string(actual.Output), string(actual.Errors), string(actual.Events), string(left[:]), actual.Trap.String())
		if actual.Left != "" {
			way = append(way, actual.Left)
		}
		if actual.End == outcome.Exited {
			way = append(way, actual.Detail)
		}
	default: // where a run is cut short depends on the limits, so only the first difference counts
		cut := outcome.Outcome{Output: actual.Output, Errors: actual.Errors, Events: actual.Events, End: outcome.StepLimit}
		way = append(way, outcome.FirstDifference(&r.Expected, &cut).Actual)
	}
	signature := corpus.SignatureOf(r.Before, r.Input, f.Kind, way...)
	signature.Amount = amount
	return signature
}
