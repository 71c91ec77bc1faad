package check

import (
	"bytes"
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/outcome"
)

// dropOldFindings takes out the findings that the base optimizer has too.
func (c *Checker) dropOldFindings(ctx context.Context, results []*Result) error {
	base := *c
	base.Optimizer, base.Base = c.Base, nil
	for _, r := range results {
		found := len(r.Findings)
		if c.Base == nil || found == 0 {
			continue
		}
		old, err := base.One(ctx, r.Before)
		if err != nil {
			return err
		}
		r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return r.isNoWorse(ctx, &f, old) })
		r.Excused = len(r.Findings) < found
	}
	return nil
}

func (r *Result) isNoWorse(ctx context.Context, f *Finding, old *Result) bool {
	was := old.Find(f.Kind)
	switch {
	case was == nil:
		return false
	case f.Kind == Missed:
		return missedRuns(f.Sites) <= missedRuns(was.Sites)
	case f.Kind == Mismatch && outcome.Equivalent(&r.Actual, &old.Actual):
		return true
	case f.Kind == Mismatch && spoils(&r.Expected, &old.Actual, &r.Actual):
		return false
	}
	return r.Cause(ctx, f) == old.Cause(ctx, was)
}

// spoils reports whether now has a line of output, or the ending, wrong that old had right.
func spoils(expected, old, now *outcome.Outcome) bool {
	lines := func(o *outcome.Outcome) [][]byte { return bytes.Split(o.Output, []byte("\n")) }
	oldLines, newLines := lines(old), lines(now)
	for i, line := range lines(expected) {
		if i < len(oldLines) && bytes.Equal(oldLines[i], line) && (i >= len(newLines) || !bytes.Equal(newLines[i], line)) {
			return true
		}
	}
	return outcome.EndAlike(expected, old) && !outcome.EndAlike(expected, now)
}
