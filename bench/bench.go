// Package bench times MIR programs, as native code or on the user's own tool, against their twins in C.
// Answers are compared before any time counts; runs are interleaved, and measured in CPU time.
package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/report"
)

// DefaultRuns gives a confidence interval that leaves out the two fastest and the two slowest.
const DefaultRuns = 13

// Bench holds the settings of a measurement.
type Bench struct {
	Optimizer check.Optimizer
	// Engines holds "cc", "wasm" or both. Tool, if set, takes their place.
	Engines []string
	Tool    *Tool
	// Runs is the number of rounds for each case. With a Budget, rounds go on only
	// until it is spent, and Runs may be 0 for no other bound.
	Runs   int
	Budget time.Duration
	// SkipUnoptimized leaves out the runs of the unoptimized module.
	SkipUnoptimized bool
	// Baseline, if set, turns a significant slowdown into a finding, as does a ratio above MostPercent.
	Baseline    *Baseline
	MostPercent float64
	// AnswersOnly says that a case passes without a ratio, if the tool's time cannot be measured.
	AnswersOnly bool
	// TwinHeaders is the folder of the files that a twin includes.
	TwinHeaders string
	// Checklist holds the optimizer to the checklist, on the standard cases.
	Checklist bool
	// Progress, if set, is told each case as it starts.
	Progress func(name string)
}

// Result is what was measured, and what was found wrong.
type Result struct {
	Rows      []Row
	Findings  []*corpus.Finding
	Checklist []report.Item
}

// Inconclusive wraps an error that is no fault of the input: something could not be measured here.
type Inconclusive struct{ error }

func (e Inconclusive) Unwrap() error { return e.error }

// Optimizes reports whether the cases go through the optimizer.
func (b *Bench) Optimizes() bool { return b.Optimizer != nil && (b.Tool == nil || b.Tool.Optimized) }

func (b *Bench) fromSource() bool { return b.Tool != nil && b.Tool.FromSource }

// timings lists how a case is timed.
func (b *Bench) timings(c Case) []report.Timing {
	timing := report.Timing{Name: c.Name, Size: c.Size, FromSource: b.fromSource()}
	if c.Twin == nil && b.Optimizes() {
		timing.Against = report.Unoptimized
	} else if c.Twin == nil {
		timing.Against = report.Native
	}
	engines := b.Engines
	if b.Tool != nil {
		engines = []string{b.Tool.engine()}
	}
	var all []report.Timing
	for _, timing.Engine = range engines {
		all = append(all, timing)
	}
	return all
}

// Admits returns an error if a case cannot be timed with these settings.
func (b *Bench) Admits(cases []Case) error {
	for _, c := range cases {
		if b.fromSource() && c.Source == "" {
			return fmt.Errorf("%s has no source, only MIR", c.Name)
		}
		err := b.Baseline.covers(b.timings(c))
		if err != nil {
			return err
		}
	}
	return nil
}

// Run measures each case. With an error, the result is that so far.
func (b *Bench) Run(ctx context.Context, cases []Case) (*Result, error) {
	result := &Result{}
	err := b.Admits(cases)
	if err != nil {
		return result, err
	}
	cases = distinct(cases)
	for _, c := range cases {
		if b.Progress != nil {
			b.Progress(c.Name)
		}
		t := &trial{Bench: b, Case: c, result: result, patience: hangSlack, alone: len(cases) == 1}
		err := t.runInFolder(ctx)
		if ctx.Err() != nil {
			return result, Inconclusive{context.Cause(ctx)}
		} else if err != nil {
			return result, fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return result, nil
}

// distinct leaves out a case that was asked for twice.
func distinct(cases []Case) []Case {
	var once []Case
	for _, c := range cases {
		if !slices.ContainsFunc(once, func(seen Case) bool { return seen.Name == c.Name && seen.Size == c.Size }) {
			once = append(once, c)
		}
	}
	return once
}

func (t *trial) runInFolder(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "prepcheck-")
	if err != nil {
		return Inconclusive{err}
	}
	defer func() { _ = os.RemoveAll(dir) }()
	t.dir, err = filepath.Abs(dir) // a tool may run in another folder
	if err != nil {
		return Inconclusive{err}
	}
	return t.run(ctx)
}
