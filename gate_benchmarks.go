package prepcheck

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/report"
)

// gateRuns gives a confidence interval, and a median that is one of the rounds.
const gateRuns = report.LeastRounds + 1

// bench holds the benchmarks to a speed only if the checks are about speed. Their answers always count.
func (r *gateRun) bench() bench.Bench {
	b := bench.Bench{Optimizer: r.Optimizer, Engines: []string{"cc"}, Runs: gateRuns, SkipUnoptimized: true, Baseline: r.Baseline, Tool: r.Timed}
	switch {
	case r.Checks&(check.Hot|check.Perf) != 0:
		b.MostPercent = MostPercentOfC
	case r.Baseline == nil:
		b.Runs, b.AnswersOnly = 1, true
	}
	return b
}

// admitBenchmarks refuses a baseline that does not fit, before the other stages take their time. It names the timed tool in the report.
func (r *gateRun) admitBenchmarks() error {
	if r.NoBenchmarks {
		return nil
	}
	if r.Timed != nil {
		r.report.Subject += " and, on the benchmarks, " + r.Timed.String()
	}
	b := r.bench()
	cases, err := b.Cases(nil, "")
	return cmp.Or(err, b.Admits(cases))
}

func (r *gateRun) benchmarks(ctx context.Context, stage *report.Stage) error {
	if slices.ContainsFunc(r.triage.Findings(), func(f *corpus.Finding) bool { return f.Kind != check.Missed }) {
		stage.Note = "skipped until the optimizer is right"
		return nil
	}
	b := r.bench()
	cases, _ := b.Cases(nil, "")
	b.Progress = func(string) {
		r.progress(stage, stage.Programs, len(cases))
		stage.Programs++
	}
	result, err := b.Run(ctx, cases)
	r.report.Cases, r.report.Programs = result.Rows, r.report.Programs+stage.Programs
	if err == nil {
		r.triage.Known.ExpectBenchmarks()
	}
	if errors.As(err, &bench.Inconclusive{}) {
		err, r.report.Reasons = nil, append(r.report.Reasons, "benchmarks: "+err.Error())
	}
	old := r.baseFailures(ctx, cases, result)
	for _, f := range result.Findings {
		now := f.Failures[0]
		asBase := slices.ContainsFunc(old, func(was corpus.Signature) bool { return was.Excuses(now) })
		if r.triage.Known.Excuses(now) || asBase {
			r.report.Excused++
			continue
		}
		stage.Failing++
		r.triage.Keep(f)
	}
	return err
}

// baseFailures lists how the base optimizer fails on the benchmarks, if there is something for that to excuse.
func (r *gateRun) baseFailures(ctx context.Context, cases []bench.Case, result *bench.Result) []corpus.Signature {
	b := r.bench()
	if r.Base == nil || len(result.Findings) == 0 || !b.Optimizes() {
		return nil
	}
	// The timed tool has no earlier version. If it is at fault, it now fails on the unoptimized program, which is another way.
	b.Optimizer, b.SkipUnoptimized = r.Base, r.Timed == nil
	old, _ := b.Run(ctx, cases) // whatever it could not measure excuses nothing
	var failures []corpus.Signature
	for _, f := range old.Findings {
		failures = append(failures, f.Failures...)
	}
	return failures
}
