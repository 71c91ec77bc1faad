package check

import (
	"context"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// A program is slow above slowFactor times the original's cost, and slowSlack
// more, so that the guards in a tiny program do not count.
const (
	slowFactor = 1.5
	slowSlack  = 10_000
)

// nativeJob bounds a native run by what the interpreter needed, so that wrong code cannot run for ever.
func (r *Result) nativeJob(m *mir.Module, profile *interp.Profile) outcome.Job {
	job := outcome.Job{Module: m, Setup: r.options.Setup}
	job.Limits.Steps = 8*profile.Steps + hangSlack
	return job
}

func (c *Checker) checkPerf(ctx context.Context, results []*Result) {
	var jobs []outcome.Job
	for _, r := range results {
		jobs = append(jobs, r.nativeJob(r.Before, r.BeforeProfile), r.nativeJob(r.After, r.AfterProfile))
	}
	if len(jobs) == 0 {
		return
	}
	costs := c.Meter.Measure(ctx, jobs...)
	for i, r := range results {
		before, after := costs[2*i], costs[2*i+1]
		r.CostBefore, r.CostAfter = before.Fuel, after.Fuel
		switch {
		case len(r.Expected.Events) > 0:
			r.Inconclusive = "its cost cannot be measured, as native code makes up no events"
		case !outcome.Identical(&r.Expected, &before.Outcome):
			r.Inconclusive = "while its cost was measured, the original " + before.Ending()
		case !r.Waived && !outcome.Equivalent(&r.Expected, &after.Outcome):
			r.Inconclusive = "while its cost was measured, the optimized program " + after.Ending()
		case float64(after.Fuel) > slowFactor*float64(before.Fuel) && after.Fuel > before.Fuel+slowSlack:
			r.report(Slow, "the optimized program executes %d WebAssembly instructions, %.1f times the original's %d",
				after.Fuel, float64(after.Fuel)/float64(before.Fuel), before.Fuel).cause.Symptom = corpus.Costly
		}
	}
}
