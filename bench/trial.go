package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/child"
	"github.com/prepcheck/prepcheck/internal/memory"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

// A run hangs if it takes hangFactor times as long as the twin, and hangSlack
// more. Hakorune's matmul, which did end, took 2,000 times as long.
const (
	hangFactor = 300
	hangSlack  = 20 * time.Second
	// unoptimizedRuns is lower than the others, as those runs are slow and only for orientation.
	unoptimizedRuns = 3
)

// contender is a module on an engine, ready to run.
type contender struct {
	run       func(context.Context) native.Result
	compiling time.Duration
}

func (t *trial) prepare(ctx context.Context, engine string, m *mir.Module, name string) (contender, error) {
	limits := outcome.Limits{Output: check.DefaultLimits.Output, Memory: memory.Affordable(memory.Unlimited)}
	job := outcome.Job{Module: m, Setup: outcome.Setup{Limits: limits}}
	if engine == "wasm" {
		wasmEngine := wasm.New(wasm.Options{Parallel: true})
		return contender{run: func(ctx context.Context) native.Result {
			// Code without a step limit cannot be stopped, so a run that hangs is left behind.
			done := make(chan native.Result, 1)
			go func() { done <- wasmEngine.Measure(ctx, job)[0] }()
			select {
			case result := <-done:
				return result
			case <-ctx.Done():
				return native.Result{Outcome: outcome.Outcome{End: outcome.Interrupted}}
			}
		}}, nil
	}
	began, executable := time.Now(), filepath.Join(t.dir, name)
	compiled, err := cc.Engine{}.Compile(ctx, executable, job)
	if err != nil {
		return contender{}, Inconclusive{err}
	}
	return contender{func(ctx context.Context) native.Result { return compiled.Run(ctx, 0, job.Setup) }, time.Since(began)}, nil
}

func answerOf(output []byte, exitCode int) string {
	return fmt.Sprintf("%sexit=%d\n", output, exitCode)
}

func (t *trial) runTwin(ctx context.Context) (time.Duration, error) {
	var output bytes.Buffer
	twin := child.Command(ctx, t.twinPath)
	twin.Stdout = &output
	if err := twin.Run(); twin.ProcessState == nil || !twin.ProcessState.Exited() {
		return 0, Inconclusive{fmt.Errorf("the twin did not finish: %w", err)}
	}
	answer := answerOf(output.Bytes(), twin.ProcessState.ExitCode())
	if t.Answer = cmp.Or(t.Answer, answer); answer != t.Answer {
		return 0, Inconclusive{fmt.Errorf("the twin answers %.200q, not %.200q", answer, t.Answer)}
	}
	return max(twin.ProcessState.UserTime()+twin.ProcessState.SystemTime(), time.Microsecond), nil
}

var errWrongAnswer = errors.New("wrong answer")

// timed runs a contender once. The error wraps errWrongAnswer if the program is at fault.
func (t *trial) timed(ctx context.Context, c contender, patience time.Duration) (native.Result, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	result := c.run(limited)
	switch answer := answerOf(result.Output, result.ExitCode()); {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case result.End == outcome.Interrupted:
		return result, fmt.Errorf("%w: none in %s", errWrongAnswer, patience.Round(time.Second))
	case !result.Conclusive() && result.End != outcome.OutputLimit:
		return result, Inconclusive{errors.New("the program " + result.Ending())}
	case answer != t.Answer:
		return result, fmt.Errorf("%w: %.200q, where the twin's is %.200q", errWrongAnswer, answer, t.Answer)
	}
	return result, nil
}

func (t *trial) run(ctx context.Context) error {
	twinTime, err := t.runTwin(ctx)
	if err != nil {
		return err
	}
	if ok, err := t.optimize(ctx); !ok {
		return err
	}
	for _, engine := range t.Engines {
		if ok, err := t.onEngine(ctx, engine, hangSlack+hangFactor*twinTime); !ok {
			return err
		}
	}
	return nil
}

// onEngine reports whether the answers were right.
func (t *trial) onEngine(ctx context.Context, engine string, patience time.Duration) (bool, error) {
	row := Row{Name: t.Name, Engine: engine}
	if !t.SkipUnoptimized {
		plain, err := t.prepare(ctx, engine, t.Module, "unoptimized")
		for round := 0; err == nil && round < min(cmp.Or(t.Runs, unoptimizedRuns), unoptimizedRuns); round++ {
			var result native.Result
			result, err = t.timed(ctx, plain, patience)
			row.Unoptimized = append(row.Unoptimized, result.CPUTime.Seconds())
		}
		if err != nil {
			return false, fmt.Errorf("before optimizing: %w", err)
		}
	}
	optimized, err := t.prepare(ctx, engine, t.optimized, "optimized")
	if err != nil {
		return false, err
	}
	first, err := t.timed(ctx, optimized, patience)
	switch {
	case errors.Is(err, errWrongAnswer) && first.End == outcome.Interrupted:
		t.report(check.Hang, "", "the optimized program gives the %v", err)
		return false, nil
	case errors.Is(err, errWrongAnswer):
		t.report(check.Mismatch, "", "the optimized program gives the %v", err)
		return false, nil
	case err != nil:
		return false, err
	}
	row.CompileSeconds, row.GaveUp = (optimized.compiling + first.CompileTime).Seconds(), first.GaveUp
	// Noise rarely strikes twice, so only a slowdown that a second measurement confirms is reported.
	complaint := ""
	for range 2 {
		if err := t.measure(ctx, optimized, patience, &row); err != nil {
			return false, err
		}
		if complaint = t.complaint(row); complaint == "" {
			break
		}
	}
	if t.result.Rows = append(t.result.Rows, row); complaint != "" {
		t.report(check.Slow, "", "under %s it takes %.0f%% of C's time, %s", engine, row.PercentOfC, complaint)
	}
	return true, nil
}

func (t *trial) measure(ctx context.Context, optimized contender, patience time.Duration, row *Row) error {
	row.CSamples, row.Samples = nil, nil
	for began := time.Now(); t.Runs == 0 || len(row.Samples) < t.Runs; {
		twinTime, err := t.runTwin(ctx)
		if err != nil {
			return err
		}
		result, err := t.timed(ctx, optimized, patience)
		if err != nil {
			return err
		}
		row.CSamples, row.Samples = append(row.CSamples, twinTime.Seconds()), append(row.Samples, result.CPUTime.Seconds())
		if (t.Budget > 0 || t.Runs == 0) && time.Since(began) >= t.Budget {
			break
		}
	}
	summarize(row)
	return nil
}

func (t *trial) complaint(row Row) string {
	if t.MostPercent > 0 && row.Low > t.MostPercent {
		return fmt.Sprintf("which is above the limit of %.0f%%", t.MostPercent)
	}
	if was, slower := t.Baseline.slowdown(row); slower {
		return fmt.Sprintf("where the baseline has %.0f%%", was)
	}
	return ""
}
