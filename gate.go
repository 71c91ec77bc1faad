package prepcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/command"
	"github.com/prepcheck/prepcheck/internal/memory"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
)

// Gate is the pre-merge check: the corpus, the user's own programs, fuzzing
// with a fixed seed, and the benchmarks. The zero Gate checks the built-in optimizer.
//
// What it checks depends on its settings alone, never on the machine's speed. A
// machine too slow to finish gets the verdict inconclusive.
type Gate struct {
	Optimizer Optimizer
	// Base, if set, is an earlier version of the optimizer: only what got worse is reported.
	Base   Optimizer
	Checks check.Checks
	Engine fuzz.EngineName
	// Waive allows the hot helpers to differ from their methods in these ways.
	Waive     interp.Differences
	Spellings []mir.Spelling

	// Time sets the number of random programs, unless Programs does, and the deadline.
	Time      time.Duration
	Programs  int
	Seed      uint64
	Generator gen.Options
	Jobs      int

	// Dirs are folders of the user's own programs, run within Limits.
	Dirs   []string
	Limits outcome.Limits
	// Known is a folder of findings that do not fail the gate.
	Known string
	// Baseline, if set, also fails a benchmark that has become slower.
	Baseline     *bench.Baseline
	NoBenchmarks bool

	// Out, if set, is the folder that findings are saved in.
	Out string
	// Reproduce, if set, returns the command that checks the program at a path.
	Reproduce func(path string) string
	// Progress, if set, is told how far each stage has come; total is 0 if it is not known.
	Progress func(stage string, done, total int)

	onlyDirs bool
}

// DefaultTime is what the gate's work is sized for.
const DefaultTime = time.Minute

// MostPercentOfC is the ratio above which a benchmark fails.
const MostPercentOfC = 1000

func (g *Gate) setDefaults() {
	if g.Optimizer == nil {
		g.Optimizer = aotprep.Optimizer{}
	}
	g.Checks, g.Engine, g.Time = cmp.Or(g.Checks, check.DefaultChecks), cmp.Or(g.Engine, fuzz.Wasm), cmp.Or(g.Time, DefaultTime)
	g.Jobs = cmp.Or(g.Jobs, runtime.GOMAXPROCS(0))
	if g.Limits == (outcome.Limits{}) {
		g.Limits = check.DefaultLimits
		g.Limits.Memory = memory.Affordable(g.Limits.Memory)
	}
	if len(g.Spellings) == 0 {
		g.Spellings = []mir.Spelling{mir.AsIs}
	}
	// The programs for each second are what two slow cores manage with time to spare.
	perSecond := 200.0
	if process, outside := g.Optimizer.(*command.Optimizer); outside && !process.Persistent || g.Engine == fuzz.CC {
		perSecond = 30
	}
	g.Programs = cmp.Or(g.Programs, max(int(perSecond*g.Time.Seconds())/len(g.Spellings), 30))
}

// deadline leaves room for the corpus and the benchmarks, which take as long whatever Time is.
func (g *Gate) deadline() time.Duration { return 2*g.Time + time.Minute }

func (g *Gate) checker(limits outcome.Limits) check.Checker {
	return check.Checker{Optimizer: g.Optimizer, Base: g.Base, Checks: g.Checks, Waive: g.Waive, Limits: limits, Meter: fuzz.NewMeter()}
}

// gateRun is one run of a Gate.
type gateRun struct {
	Gate
	triage  *fuzz.Triage
	report  *report.Report
	known   map[knownKey]*corpus.Finding
	excused []*corpus.Finding // what was found of the known ones
}

// Run runs the gate. An error means that a setting or an input is bad.
func (g *Gate) Run(ctx context.Context) (*report.Report, error) {
	began := time.Now()
	r := &gateRun{Gate: *g, report: &report.Report{Seed: &g.Seed}}
	r.setDefaults()
	ctx, cancel := context.WithTimeoutCause(ctx, r.deadline(), fmt.Errorf("the gate was not done after %s; give it more --time and keep its work the same with --programs %d", r.deadline(), r.Programs))
	defer cancel()
	r.triage = &fuzz.Triage{Spellings: r.Spellings, Jobs: r.Jobs, Out: r.Out, Reproduce: r.Reproduce, Ignore: r.isKnown}
	own, err := r.readDirs()
	if err == nil {
		err = r.replayKnown(ctx)
	}
	ordinary := r.Generator
	ordinary.Without |= gen.Presets["ordinary"]
	for _, s := range []stage{
		{"corpus", !r.onlyDirs, func(ctx context.Context, s *report.Stage) error { return r.replay(ctx, s, builtInPrograms()) }},
		{"your programs", len(own) > 0, func(ctx context.Context, s *report.Stage) error { return r.replay(ctx, s, own) }},
		{"ordinary arguments", !r.onlyDirs, func(ctx context.Context, s *report.Stage) error { return r.fuzz(ctx, s, ordinary, r.Programs/3) }},
		{"edge cases", !r.onlyDirs, func(ctx context.Context, s *report.Stage) error {
			return r.fuzz(ctx, s, r.Generator, r.Programs-r.Programs/3)
		}},
		{"benchmarks", !r.NoBenchmarks, r.benchmarks},
	} {
		if s.wanted && err == nil {
			err = r.runStage(ctx, s)
		}
	}
	if ctx.Err() != nil {
		err, r.report.Reasons = nil, []string{context.Cause(ctx).Error()}
	}
	for _, f := range r.excused {
		r.report.Excused += f.Count
	}
	r.report.Findings = r.triage.Findings()
	r.report.Seconds = time.Since(began).Seconds()
	r.report.Conclude()
	return r.report, cmp.Or(err, r.triage.Flush())
}

type stage struct {
	name   string
	wanted bool
	run    func(context.Context, *report.Stage) error
}

// newFailures counts the failing programs so far, but for those with known findings.
func (r *gateRun) newFailures() int {
	failures := 0
	for _, f := range r.triage.Findings() {
		failures += f.Count
	}
	return failures
}

func (r *gateRun) runStage(ctx context.Context, s stage) (err error) {
	began, failures, reasons := time.Now(), r.newFailures(), len(r.report.Reasons)
	summary := report.Stage{Name: s.name}
	r.triage.Stage = s.name
	if r.triage.GaveUp() {
		summary.Note = "skipped, as the optimizer gives no answer"
		r.report.Reasons = append(r.report.Reasons, s.name+": "+summary.Note)
	} else if ctx.Err() == nil {
		err = s.run(ctx, &summary)
	}
	summary.Failing, summary.Seconds = r.newFailures()-failures, time.Since(began).Seconds()
	summary.Verdict = report.VerdictOf(summary.Failing, len(r.report.Reasons)-reasons)
	if summary.Verdict == report.Pass && (ctx.Err() != nil || summary.Programs == 0) {
		summary.Verdict = report.Inconclusive
	}
	r.report.Stages = append(r.report.Stages, summary)
	return err
}

func (r *gateRun) progress(stage *report.Stage, total int) {
	if r.Progress != nil {
		r.Progress(stage.Name, stage.Programs, total)
	}
}

func (r *gateRun) fuzz(ctx context.Context, stage *report.Stage, generator gen.Options, programs int) error {
	r.triage.Checker = r.checker(fuzz.Limits)
	campaign := fuzz.Campaign{Triage: r.triage, Generator: generator, Seed: r.Seed, Count: uint64(max(programs, 1)), Engine: r.Engine}
	campaign.Progress = func(result *fuzz.Result) {
		stage.Programs = result.Programs
		r.progress(stage, programs)
	}
	result, err := campaign.Run(ctx)
	stage.Programs = result.Programs
	r.report.AddCampaign(result)
	if unsaved := new(fuzz.SaveError); errors.As(err, &unsaved) {
		return nil // Run reports it at the end
	}
	return err
}

// gateRuns gives a confidence interval, and a median that is one of the rounds.
const gateRuns = bench.LeastRounds + 1

func (r *gateRun) benchmarks(ctx context.Context, stage *report.Stage) error {
	for _, f := range r.triage.Findings() {
		if f.Kind != check.Missed {
			stage.Note = "skipped until the optimizer is right"
			return nil
		}
	}
	cases, _ := bench.Cases(nil)
	b := bench.Bench{Optimizer: r.Optimizer, Engines: []string{"cc"}, Runs: gateRuns, SkipUnoptimized: true, Baseline: r.Baseline, MostPercent: MostPercentOfC}
	b.Progress = func(string) {
		r.progress(stage, len(cases))
		stage.Programs++
	}
	if r.Baseline != nil {
		if err := r.Baseline.Covers(cases, b.Engines); err != nil {
			return err
		}
	}
	result, err := b.Run(ctx, cases)
	r.report.Cases, r.report.Programs = result.Rows, r.report.Programs+stage.Programs
	if errors.As(err, &bench.Inconclusive{}) {
		err, r.report.Reasons = nil, append(r.report.Reasons, "benchmarks: "+err.Error())
	}
	for _, f := range r.worseThanBase(ctx, b, result.Findings) {
		if f.Stage = stage.Name; !r.isKnown(f) {
			r.triage.Keep(f)
		}
	}
	return err
}
