package prepcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/campaign/search"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/report"
)

// gateRun is one run of a Gate.
type gateRun struct {
	Gate
	triage     *pipeline.Triage
	report     *report.Report
	recordings search.Recordings
}

// stage is a part of the gate. It counts its programs in the report.
type stage struct {
	name   string
	wanted bool
	run    func(context.Context, *report.Stage) error
}

// Run runs the gate. An error means that a setting or an input is bad, or that prepcheck broke; the report then holds what was found so far.
func (g *Gate) Run(ctx context.Context) (*report.Report, error) {
	began := time.Now()
	r := &gateRun{Gate: *g, report: &report.Report{Seed: &g.Seed}, recordings: search.Recordings{}}
	r.setDefaults()
	late := fmt.Errorf("the gate was not done after %s; give it more --time and keep its work the same with --programs %d", r.deadline(), r.Programs)
	ctx, cancel := context.WithTimeoutCause(ctx, r.deadline(), late)
	defer cancel()
	r.triage = &pipeline.Triage{Spellings: r.Spellings, Jobs: r.Jobs, Out: r.Out}
	if r.Reproduce != nil {
		r.triage.Reproduce = r.reproduce
	}
	err := r.runStages(ctx)
	if ctx.Err() != nil {
		err, r.report.Reasons = nil, []string{context.Cause(ctx).Error()}
	}
	r.report.Findings, r.report.Known = r.triage.Findings(), r.triage.Known.Listed()
	r.report.Seconds = time.Since(began).Seconds()
	r.report.Coverage = pipeline.SubjectOf(g.Optimizer).Coverage()
	r.report.Conclude()
	return r.report, cmp.Or(err, r.triage.Flush(), r.saveSearch())
}

// reproduce checks the folder of a pair, as that command needs no optimizer.
func (r *gateRun) reproduce(paths ...string) string {
	if len(paths) > 1 {
		return fmt.Sprintf("prepcheck check %s %s --checks %s", command.Quoted(paths[0]), command.Quoted(paths[1]), r.Checks)
	}
	return r.Reproduce(paths[0])
}

func (r *gateRun) runStages(ctx context.Context) (err error) {
	var entries []corpus.Entry
	for _, dir := range r.Dirs {
		found, err := corpus.Find(dir)
		if err != nil {
			return err
		}
		entries = append(entries, found...)
	}
	reader := pipeline.Reader{MaxSize: mir.DefaultMaxFileSize, Pairs: r.pairs, Source: r.Compiler != nil}
	checker := r.checker(r.Limits)
	checker.Engine = r.Engine.Native(wasm.Options{Watchdog: true})
	r.report.Subject, r.report.Checks = reader.Subject(checker.Subject, entries), r.Checks.String()
	err = r.admitBenchmarks()
	if err != nil {
		return err
	}
	r.triage.Known, err = pipeline.LoadKnown(ctx, r.Known, checker)
	trying := checker
	trying.Try = true
	ordinary := r.Generator
	ordinary.Without |= gen.Presets["ordinary"]
	ofMIR := !r.onlyDirs && r.Compiler == nil
	for _, s := range []stage{
		{"corpus", ofMIR, r.replay(&checker, pipeline.BuiltIn())},
		{"operators", !r.onlyDirs && !ofMIR, r.replay(&checker, operatorTables())},
		{"your programs", len(entries) > 0, r.replay(&trying, reader.Programs(entries...))},
		{"ordinary arguments", ofMIR, r.fuzz(ordinary, r.Programs/3)},
		{"edge cases", ofMIR, r.fuzz(r.Generator, r.Programs-r.Programs/3)},
		{"random source", !r.onlyDirs && !ofMIR, r.fuzz(r.Generator, r.Programs)},
		{"benchmarks", !r.NoBenchmarks, r.benchmarks},
	} {
		if s.wanted && err == nil {
			err = r.runStage(ctx, s)
		}
	}
	return err
}

func (r *gateRun) runStage(ctx context.Context, s stage) (err error) {
	began, reasons := time.Now(), len(r.report.Reasons)
	summary := report.Stage{Name: s.name}
	r.triage.Part = s.name
	if r.triage.GaveUp() {
		summary.Note = "skipped, as the optimizer gives no answer"
		r.report.Reasons = append(r.report.Reasons, s.name+": "+summary.Note)
	} else if ctx.Err() == nil {
		err = s.run(ctx, &summary)
	}
	summary.Seconds = time.Since(began).Seconds()
	summary.Verdict = report.VerdictOf(summary.Failing, len(r.report.Reasons)-reasons)
	if summary.Verdict == report.Pass && (ctx.Err() != nil || summary.Programs == 0) {
		summary.Verdict = report.Inconclusive
	}
	r.report.Stages = append(r.report.Stages, summary)
	return err
}

func (r *gateRun) progress(stage *report.Stage, done, total int) {
	if r.Progress != nil {
		r.Progress(stage.Name, done, total)
	}
}

func (r *gateRun) pipeline(stage *report.Stage, total int) pipeline.Pipeline {
	return pipeline.Pipeline{Triage: r.triage, Progress: func(t *pipeline.Tally) { r.progress(stage, t.Programs, total) }}
}

func (r *gateRun) count(stage *report.Stage, tally *pipeline.Tally) {
	stage.Programs, stage.Failing = tally.Programs, tally.Failing
	r.report.Add(tally.Tally)
	r.report.BadInput = errors.Join(r.report.BadInput, tally.BadInput())
}

func (r *gateRun) replay(checker *check.Checker, programs []func() pipeline.Program) func(context.Context, *report.Stage) error {
	return func(ctx context.Context, stage *report.Stage) error {
		loop := r.pipeline(stage, len(programs))
		tally, err := loop.Run(ctx, &pipeline.List{Checker: checker, Programs: programs})
		r.count(stage, tally)
		return err
	}
}

func (r *gateRun) fuzz(generator gen.Options, programs int) func(context.Context, *report.Stage) error {
	return func(ctx context.Context, stage *report.Stage) error {
		campaign := fuzz.Campaign{
			Pipeline: r.pipeline(stage, programs), Checker: r.checker(fuzz.Limits),
			Generator: generator, Seed: r.Seed, Count: uint64(max(programs, 1)), Engine: r.Engine, Fixed: true,
		}
		err := r.planSearch(&campaign, stage)
		if err != nil {
			return err
		}
		result, err := campaign.Run(ctx)
		r.count(stage, &result.Tally)
		var unsaved *pipeline.SaveError
		if errors.As(err, &unsaved) {
			return nil // Run reports it at the end
		}
		return err
	}
}
