package prepcheck

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

type knownKey struct {
	kind  check.Kind
	cause string
}

// replayKnown checks each known finding's program again. Only one that still
// fails as it did excuses others, so a bug that was fixed cannot come back unseen,
// and a new bug cannot take an old one's place.
func (r *gateRun) replayKnown(ctx context.Context) error {
	r.known = map[knownKey]*corpus.Finding{}
	if items, err := os.ReadDir(r.Known); r.Known == "" || err == nil && len(items) == 0 {
		return nil
	}
	entries, err := corpus.Find(r.Known)
	if err != nil {
		return err
	}
	checker := r.storedChecker()
	checker.Base = nil
	for _, entry := range entries {
		listed, err := entry.Finding(mir.DefaultMaxFileSize)
		if err != nil {
			return err
		}
		state := report.Known{Path: entry.Name(), Kind: listed.Kind, Cause: listed.Cause}
		if strings.HasPrefix(listed.Cause, bench.CausePrefix) { // too long for the interpreter; the benchmarks say if it is gone
			r.known[knownKey{listed.Kind, listed.Cause}], state.Gone = listed, !r.NoBenchmarks
			r.report.Known = append(r.report.Known, state)
			continue
		}
		today, err := r.failsToday(ctx, checker, listed)
		if err != nil {
			return err
		}
		if state.Gone = today == nil; !state.Gone {
			state.Kind, state.Cause = today.Kind, today.Cause
			r.known[knownKey{state.Kind, state.Cause}] = listed
		}
		r.report.Known = append(r.report.Known, state)
	}
	return nil
}

// failsToday returns a listed finding as it is now, or nil if it is gone.
func (r *gateRun) failsToday(ctx context.Context, checker *check.Checker, listed *corpus.Finding) (*corpus.Finding, error) {
	result, err := checker.One(ctx, listed.Before)
	if err != nil {
		return nil, err
	}
	found := result.Find(listed.Kind)
	if listed.Kind == corpus.Case {
		found = result.Worst()
	}
	if found == nil {
		return nil, nil
	}
	failure := fuzz.Failure{Checker: checker, Result: result, Kind: found.Kind}
	if listed.Kind != corpus.Case && failure.Finding(ctx).Cause != listed.Cause {
		// Another release may have worded the cause differently, so it is worked out anew from the stored output.
		if listed.After == nil {
			return nil, nil
		}
		stored, err := checker.Check(ctx, check.Case{Before: listed.Before, After: listed.After})
		if err != nil {
			return nil, err
		}
		if was := stored[0].Find(found.Kind); was == nil || stored[0].Cause(ctx, was) != result.Cause(ctx, found) {
			return nil, nil
		}
	}
	if listed.Original == nil {
		failure = failure.Shrink(ctx, r.Jobs, nil)
	}
	return failure.Finding(ctx), nil
}

func (r *gateRun) isKnown(f *corpus.Finding) bool {
	for i, known := range r.report.Known {
		if known.Kind == f.Kind && known.Cause == f.Cause && strings.HasPrefix(f.Cause, bench.CausePrefix) {
			r.report.Known[i].Gone = false
		}
	}
	if r.known[knownKey{f.Kind, f.Cause}] == nil {
		return false
	}
	r.excused = append(r.excused, f)
	return true
}

// worseThanBase leaves out the findings on benchmarks that the base optimizer has too.
func (r *gateRun) worseThanBase(ctx context.Context, b bench.Bench, findings []*corpus.Finding) []*corpus.Finding {
	if r.Base == nil || len(findings) == 0 {
		return findings
	}
	b.Optimizer, b.Progress = r.Base, nil
	cases, _ := bench.Cases(nil)
	old, _ := b.Run(ctx, cases) // whatever it could not measure excuses nothing
	return slices.DeleteFunc(findings, func(f *corpus.Finding) bool {
		return slices.ContainsFunc(old.Findings, func(was *corpus.Finding) bool { return was.Kind == f.Kind && was.Cause == f.Cause })
	})
}
