// Package bench times MIR programs, as native code, against their twins in C.
// Answers are compared before any time counts; runs are interleaved, and measured in CPU time.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/command"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/outcome"
)

// Case is a program and its twin.
type Case struct {
	Name   string
	Module *mir.Module
	Twin   []byte
	// Answer is the output and a last line "exit=N"; empty to take the twin's.
	Answer string
}

// CaseNames lists the built-in cases.
func CaseNames() []string {
	var names []string
	for _, program := range append(corpus.Benchmarks(), corpus.MoreBenchmarks()...) {
		names = append(names, path.Base(program.Name))
	}
	return names
}

// Cases returns the built-in cases with these names: the standard five for none, and every one for "all".
func Cases(names []string) ([]Case, error) {
	standard, byName := corpus.Benchmarks(), map[string][]corpus.Program{}
	for _, program := range append(standard, corpus.MoreBenchmarks()...) {
		name := path.Base(program.Name)
		byName[name], byName["all"] = []corpus.Program{program}, append(byName["all"], program)
	}
	chosen := standard
	if len(names) > 0 {
		chosen = nil
	}
	for _, name := range names {
		if byName[name] == nil {
			return nil, fmt.Errorf("no case named %q: choose from %s, or all", name, strings.Join(CaseNames(), ", "))
		}
		chosen = append(chosen, byName[name]...)
	}
	cases := make([]Case, len(chosen))
	for i, program := range chosen {
		cases[i] = Case{path.Base(program.Name), program.Module(), program.Twin(), program.Answer}
	}
	return cases, nil
}

// DefaultRuns gives a confidence interval that leaves out the two fastest and the two slowest.
const DefaultRuns = 13

// Bench holds the settings of a measurement.
type Bench struct {
	Optimizer check.Optimizer
	// Engines holds "cc", "wasm" or both.
	Engines []string
	// Runs is the number of rounds for each case. With a Budget, rounds go on only
	// until it is spent, and Runs may be 0 for no other bound.
	Runs   int
	Budget time.Duration
	// SkipUnoptimized leaves out the runs of the unoptimized module.
	SkipUnoptimized bool
	// Baseline, if set, turns a significant slowdown into a finding, as does a ratio above MostPercent.
	Baseline    *Baseline
	MostPercent float64
	// Progress, if set, is told each case as it starts.
	Progress func(name string)
}

// Result is what was measured, and what was found wrong.
type Result struct {
	Rows     []Row
	Findings []*corpus.Finding
}

// Inconclusive wraps an error that is no fault of the input: something could not be measured here.
type Inconclusive struct{ error }

func (e Inconclusive) Unwrap() error { return e.error }

// Run measures each case. With an error, the result is that so far.
func (b *Bench) Run(ctx context.Context, cases []Case) (*Result, error) {
	result := &Result{}
	compiler, err := cc.FindCompiler()
	if err != nil {
		return result, Inconclusive{err}
	}
	dir, err := os.MkdirTemp("", "prepcheck-")
	if err != nil {
		return result, Inconclusive{err}
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, c := range cases {
		if b.Progress != nil {
			b.Progress(c.Name)
		}
		t := &trial{Bench: b, Case: c, result: result, twinPath: filepath.Join(dir, "twin"), dir: dir}
		if err = compiler.Compile(ctx, c.Twin, t.twinPath); err != nil {
			err = fmt.Errorf("the twin does not compile: %w", err)
		} else {
			err = t.run(ctx)
		}
		if ctx.Err() != nil {
			return result, Inconclusive{context.Cause(ctx)}
		} else if err != nil {
			return result, fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return result, nil
}

// trial is the measuring of one case.
type trial struct {
	*Bench
	Case
	result        *Result
	dir, twinPath string
	optimized     *mir.Module
}

func (t *trial) report(kind check.Kind, stderr, format string, args ...any) {
	cause, message := corpus.Cause{Symptom: corpus.Benchmark, What: t.Name}, fmt.Sprintf(format, args...)
	signature := corpus.SignatureOf(t.Module, outcome.Input{}, kind, message)
	if kind == check.Slow || kind == check.Hang { // their messages hold times
		signature = corpus.SignatureOf(t.Module, outcome.Input{}, kind)
	}
	t.result.Findings = append(t.result.Findings, &corpus.Finding{
		Kind: kind, Message: t.Name + ": " + message, Cause: cause, Count: 1, Failures: []corpus.Signature{signature},
		Origin: cause.String(), Stderr: stderr, Before: t.Module, After: t.optimized,
	})
}

// optimize reports whether it got a valid module.
func (t *trial) optimize(ctx context.Context) (bool, error) {
	answer, err := check.Ask(ctx, t.Optimizer, t.Module)
	var failure *command.Failure
	switch {
	case errors.As(err, &failure) && failure.TimedOut:
		t.report(check.Hang, failure.Stderr, "the optimizer %v", failure)
	case errors.As(err, &failure):
		t.report(check.Crash, failure.Stderr, "the optimizer %v", failure)
	case err != nil:
		return false, err
	default:
		t.optimized = answer.Module
		if err = mir.Validate(t.optimized); err == nil {
			_, err = t.optimized.Entry("")
		}
		if err == nil {
			return true, nil
		}
		t.report(check.Invalid, answer.Stderr, "the optimized module is not valid: %v", err)
	}
	return false, nil
}
