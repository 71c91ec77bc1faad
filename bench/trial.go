package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
)

// unoptimizedRuns is lower than the others, as those runs are slow and mostly for orientation.
const unoptimizedRuns = 3

// trial is the measuring of one case.
type trial struct {
	*Bench
	Case
	result *Result
	dir    string
	expectation
	// alone is set if no other case shows that a tool's answer follows its input.
	alone bool
	// patience is how long prepcheck's native code may run.
	patience  time.Duration
	twin      contender
	optimized *mir.Module
	calls     report.File
}

func (t *trial) report(wrong *fault) *corpus.Finding {
	signature := corpus.SignatureOf(t.Module, outcome.Input{}, wrong.kind, wrong.message, wrong.unshown)
	if wrong.kind == check.Slow || wrong.kind == check.Hang { // their messages hold times
		signature = corpus.SignatureOf(t.Module, outcome.Input{}, wrong.kind)
	}
	cause := corpus.Cause{Symptom: corpus.Benchmark, What: t.Name}
	finding := &corpus.Finding{
		Kind: wrong.kind, Message: t.Name + ": " + wrong.message, Cause: cause, Count: 1, Failures: []corpus.Signature{signature},
		Origin: cause.String(), Stderr: wrong.stderr, Before: t.Module, After: t.optimized,
	}
	t.result.Findings = append(t.result.Findings, finding)
	return finding
}

// reportSlow makes a finding that, once accepted, excuses noise but not a ratio that has doubled.
func (t *trial) reportSlow(row Row, complaint string) {
	message := fmt.Sprintf("under %s it takes %.0f%% of %s's time, %s", row.How(), row.Percent, row.Against, complaint)
	finding := t.report(&fault{kind: check.Slow, message: message})
	measured, allowed := finding.Failures[0], finding.Failures[0]
	measured.Amount, allowed.Amount = int64(row.Low), int64(2*row.High)
	finding.Failures = []corpus.Signature{measured, allowed}
}

// run measures the case. The first fault ends it, as a finding.
func (t *trial) run(ctx context.Context) error {
	err := t.measureAll(ctx)
	var wrong *fault
	switch {
	case err == nil:
		t.tick("right answers", true, "in every run")
	case errors.As(err, &wrong):
		t.report(wrong)
		t.tick("right answers", false, "see its "+string(wrong.kind)+" finding")
	default:
		return err
	}
	return nil
}

func (t *trial) measureAll(ctx context.Context) error {
	twinAnswer, err := t.prepareTwin(ctx)
	if err == nil {
		err = t.settleAnswer(ctx, twinAnswer)
	}
	if err == nil && t.Optimizes() {
		err = t.optimize(ctx)
	}
	if err == nil && t.Checklist {
		err = t.countCalls(ctx)
	}
	for _, timing := range t.timings(t.Case) {
		if err == nil {
			err = t.onEngine(ctx, timing)
		}
	}
	return err
}

// prepareTwin compiles the twin, if there is one, and returns its answer.
func (t *trial) prepareTwin(ctx context.Context) (answer, error) {
	if t.Twin == nil {
		t.patience = longestRun
		return answer{}, nil
	}
	compiler, err := cc.FindCompiler()
	if err != nil {
		return answer{}, Inconclusive{err}
	}
	path := filepath.Join(t.dir, "twin")
	err = compiler.Compile(ctx, t.Twin, path, "-I", cmp.Or(t.TwinHeaders, "."))
	if err != nil {
		return answer{}, fmt.Errorf("the twin does not compile: %w", err)
	}
	const longestTwin = 10 * time.Minute
	built, err := executable(path, longestTwin)
	if err != nil {
		return answer{}, Inconclusive{err}
	}
	twin := process(built, command.Invocation{}, 0)
	first, err := twin.trusted("the twin")(ctx)
	t.twin = twin.expecting(expectation{right: first.answer, witness: "its first run"}).trusted("the twin")
	t.patience += hangFactor * first.cpu
	return first.answer, err
}

func (t *trial) optimize(ctx context.Context) error {
	reply, err := check.Ask(ctx, t.Optimizer, t.Module)
	if err != nil {
		return blamed("the optimizer", faultOf(err))
	}
	t.optimized = reply.Module
	err = mir.Validate(t.optimized)
	if err == nil {
		_, err = t.optimized.Entry("")
	}
	if err != nil {
		return &fault{kind: check.Invalid, message: fmt.Sprintf("the optimized module is not valid: %v", err), stderr: reply.Stderr}
	}
	return nil
}

// field is what runs in a round. unoptimized may be nil.
type field struct{ yardstick, unoptimized, subject contender }

// unoptimizedOn returns the case as it is. On prepcheck's own engines, a wrong answer of that is no finding.
func (t *trial) unoptimizedOn(ctx context.Context, engine string) (contender, error) {
	c, err := t.prepare(ctx, engine, t.Module, "unoptimized-"+engine)
	c = c.expecting(t.expectation)
	if t.Tool != nil && engine == t.Tool.engine() {
		return c.called("under the " + engine + ", the program"), blamed("the build", err)
	}
	return c.trusted("prepcheck's own native code of the unoptimized program"), err
}

func (t *trial) lineUp(ctx context.Context, timing report.Timing) (f field, err error) {
	if !t.Optimizes() || !t.SkipUnoptimized || timing.Against == report.Unoptimized {
		f.unoptimized, err = t.unoptimizedOn(ctx, timing.Engine)
	}
	if err != nil {
		return f, err
	}
	if t.Optimizes() {
		f.subject, err = t.prepare(ctx, timing.Engine, t.optimized, "optimized")
		err = blamed("the build of the optimized program", err)
		f.subject = f.subject.expecting(t.expectation).called("the optimized program")
	} else {
		f.subject, f.unoptimized = f.unoptimized, nil
	}
	if err != nil {
		return f, err
	}
	switch timing.Against {
	case report.Twin:
		f.yardstick = t.twin
	case report.Unoptimized:
		f.yardstick, f.unoptimized = f.unoptimized, nil
	case report.Native:
		f.yardstick, err = t.unoptimizedOn(ctx, "cc")
	}
	return f, err
}

func (t *trial) onEngine(ctx context.Context, timing report.Timing) error {
	f, err := t.lineUp(ctx, timing)
	if err != nil {
		return err
	}
	// Noise rarely strikes twice, so only a slowdown that a second measurement confirms is reported.
	row, err := t.measure(ctx, f, timing)
	if errors.Is(err, errWaits) || err == nil && t.complaint(row) != "" {
		row, err = t.measure(ctx, f, timing)
	}
	if err == nil && t.Tool != nil && t.alone {
		err = t.tryDecoy(ctx)
	}
	if errors.Is(err, errWaits) && t.AnswersOnly {
		return nil
	}
	if err != nil {
		return err
	}
	t.result.Rows = append(t.result.Rows, row)
	complaint := t.complaint(row)
	if complaint != "" {
		t.reportSlow(row, complaint)
	}
	t.tickSpeed(row, complaint)
	return nil
}

// measure runs the rounds. Every run's answer is checked.
func (t *trial) measure(ctx context.Context, f field, timing report.Timing) (Row, error) {
	row := Row{Timing: timing, Before: t.calls.Before, After: t.calls.After}
	yardstick := &row.AgainstSamples
	if timing.Against == report.Twin {
		yardstick = &row.CSamples
	}
	var last lap
	var laps []lap
	var err error
	sample := func(c contender, samples *[]float64) {
		if err == nil {
			last, err = c(ctx)
			*samples = append(*samples, max(last.cpu, time.Microsecond).Seconds())
		}
	}
	for began := time.Now(); t.Runs == 0 || len(row.Samples) < t.Runs; {
		if f.unoptimized != nil && (t.Checklist || len(row.Unoptimized) < unoptimizedRuns) {
			sample(f.unoptimized, &row.Unoptimized)
		}
		sample(f.yardstick, yardstick)
		sample(f.subject, &row.Samples)
		if err != nil {
			return row, err
		}
		laps = append(laps, lap{cpu: last.cpu, elapsed: last.elapsed})
		row.CompileSeconds, row.GaveUp = cmp.Or(row.CompileSeconds, last.compiling.Seconds()), last.gaveUp
		if (t.Budget > 0 || t.Runs == 0) && time.Since(began) >= t.Budget {
			break
		}
	}
	summarize(&row)
	return row, t.checkBusy(laps)
}

// complaint says why a row is too slow, or is empty.
func (t *trial) complaint(row Row) string {
	if t.MostPercent > 0 && row.Low > t.MostPercent {
		return fmt.Sprintf("which is above the limit of %.0f%%", t.MostPercent)
	}
	earlier := t.Baseline.find(row.Timing)
	if earlier != nil && slower(row, *earlier) {
		return fmt.Sprintf("where the baseline has %.0f%%", earlier.Percent)
	}
	if t.Checklist {
		return t.checklistComplaint(row)
	}
	return ""
}
