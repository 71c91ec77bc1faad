// Package check asks three questions of one module and its optimized form: does
// it mean the same (equiv), was every hot collection call rewritten (hot), and
// is it no slower (perf). It takes the optimizer as an interface, and shares no
// analysis with any.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/trial"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/outcome"
)

// Checks is a set of checks.
type Checks uint8

// The checks.
const (
	Equiv Checks = 1 << iota
	Hot
	Perf

	DefaultChecks = Equiv | Hot
)

// Names lists the names of the checks.
var Names = []string{"equiv", "hot", "perf"}

// ParseChecks reads a list of names, which must not be empty.
func ParseChecks(names []string) (Checks, error) {
	var checks Checks
	for _, name := range names {
		at := slices.Index(Names, strings.TrimSpace(name))
		if at < 0 {
			return 0, fmt.Errorf("no check named %q: choose from equiv, hot, perf", name)
		}
		checks |= 1 << at
	}
	if checks == 0 {
		return 0, errors.New("no checks: choose from equiv, hot, perf")
	}
	return checks, nil
}

func (c Checks) String() string {
	var names []string
	for at, name := range Names {
		if c&(1<<at) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Optimizer is what is being checked. It must not change its input, and must be
// safe for concurrent use. An error or a panic is a finding, unless
// the context has ended.
type Optimizer interface {
	Optimize(ctx context.Context, m *mir.Module) (*mir.Module, error)
}

// Meter counts what runs cost, in a way that does not vary from run to run.
type Meter interface {
	Measure(ctx context.Context, jobs ...outcome.Job) []native.Result
}

// DefaultLimits stop an endless program in seconds, and are far above what a test program needs.
var DefaultLimits = outcome.Limits{Steps: 500_000_000, Memory: 512 << 20, Output: 64 << 20}

// Checker holds the settings of the checks. It is safe for concurrent use.
type Checker struct {
	// Subject makes the optimized module for a Case that has none.
	Subject Subject
	// Profile is what the subject takes. Shrinking keeps to it.
	Profile profile.Profile
	// Base, if set, is an earlier version of its optimizers. What that gets wrong in the same way is not reported.
	Base   Subject
	Checks Checks
	// Engine runs the optimized module as native code; nil for the interpreter alone.
	Engine outcome.Engine
	// Meter is needed for Perf.
	Meter  Meter
	Entry  string
	Limits outcome.Limits
	// Waive allows the hot helpers to differ from their methods in these ways.
	Waive interp.Differences
	// Discard skips a program that is inconclusive before any optimizer touches it.
	Discard bool
	// Try seeks evidence for each changed function, beyond the program's one run.
	Try bool
	// WholeProgram says that the optimizer reasons from all calls of a function, so that other arguments need not work.
	WholeProgram bool
	// Solver is the command of an SMT solver, for the functions that do not prove without one; nil for none.
	Solver []string
	// ProofsOnly, with Try, takes nothing but a proof for a pass, and runs programs only to refute.
	ProofsOnly bool
}

// Case is a program to check.
type Case struct {
	// Before must be valid.
	Before *mir.Module
	// After is its optimized form, if that is at hand. It need not be valid.
	After *mir.Module
	Input outcome.Input
	// Source is what Before was lowered from, if a compiler may be given that.
	Source *compiler.Source
}

// Spelt returns the case in each spelling. With none, or if the optimizer has seen it already, it stays as it is.
func (c Case) Spelt(spellings []mir.Spelling) []Case {
	if len(spellings) == 0 || c.After != nil || c.Source != nil {
		return []Case{c}
	}
	cases := make([]Case, len(spellings))
	for i, spelling := range spellings {
		cases[i] = Case{Before: c.Before.Respelt(spelling), Input: c.Input}
	}
	return cases
}

// Check checks each case. The native runs are made together, which is cheaper.
// An error means that checking was not possible: a command could not be started, or ctx ended.
func (c *Checker) Check(ctx context.Context, cases ...Case) ([]*Result, error) {
	results := make([]*Result, len(cases))
	for i, one := range cases {
		results[i] = &Result{Before: one.Before, Input: one.Input, Given: one.After != nil}
		err := c.interpret(ctx, one, results[i])
		if err != nil {
			return nil, err
		}
	}
	agreed := slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return !r.agreed })
	if c.Checks&Equiv != 0 && c.Engine != nil && !c.Subject.Traits().Runs {
		c.checkEngine(ctx, agreed)
	}
	if c.Checks&Perf != 0 {
		c.checkPerf(ctx, agreed)
	}
	for _, r := range results {
		for _, shown := range r.All() {
			err := c.dropOldFindings(ctx, shown)
			if err != nil {
				return nil, err
			}
		}
	}
	return results, context.Cause(ctx)
}

// Of checks one case.
func (c *Checker) Of(ctx context.Context, one Case) (*Result, error) {
	results, err := c.Check(ctx, one)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// One checks a module on the default input, having optimized it.
func (c *Checker) One(ctx context.Context, m *mir.Module) (*Result, error) {
	return c.Of(ctx, Case{Before: m})
}

// Setup is how the checker runs a module.
func (c *Checker) Setup() outcome.Setup {
	return outcome.Setup{Entry: c.Entry, Limits: c.Limits, MakeUp: true}
}

// interpret does all that needs no native code.
func (c *Checker) interpret(ctx context.Context, one Case, r *Result) error {
	r.postponed = c.ProofsOnly && c.Try && one.Input.IsZero()
	c.runOriginal(ctx, r)
	if r.Discarded {
		return nil
	}
	subject := c.Subject
	switch {
	case r.Given:
		subject = append(Subject{given{}}, subject.Runners()...)
	case len(subject) == 0 || subject[0].Traits().Runs:
		c.judgeModule(ctx, r, r.Before)
	}
	for _, tool := range subject {
		err := c.apply(ctx, tool, one, r)
		if err != nil {
			return err
		}
	}
	if r.postponed && c.proveFirst(ctx, r) {
		return nil
	}
	if c.Checks&Hot != 0 && r.AfterProfile != nil && r.stage == "" {
		r.checkHot()
	}
	if c.Try && r.Compared && r.Source == nil {
		return c.try(ctx, r)
	}
	return nil
}

func (c *Checker) runOriginal(ctx context.Context, r *Result) {
	r.options = interp.Options{Setup: c.Setup().With(r.Input), KeepArguments: r.Input.Entry != ""}
	if r.postponed {
		return
	}
	inventing := r.options
	inventing.Invent = trial.Inventor(r.Before)
	r.Expected, r.BeforeProfile = interp.Run(ctx, r.Before, inventing)
	r.Input.Answers, r.options.Answers = r.BeforeProfile.Answers, r.BeforeProfile.Answers
	if !r.Expected.Conclusive() {
		r.Inconclusive = "the original " + r.Expected.Ending()
		r.Discarded = c.Discard
	}
}

// apply judges the stages of one tool, unless an earlier stage has gone wrong.
func (c *Checker) apply(ctx context.Context, tool Tool, one Case, r *Result) error {
	runs := tool.Traits().Runs
	sourceTool, takesSource := tool.(compiling)
	switch {
	case takesSource:
		return c.compile(ctx, sourceTool, one, r)
	case len(r.Findings) > 0 || r.Skipped != "" || runs && (!r.agreed || c.Checks&Equiv == 0):
		return nil
	case runs && (len(r.Actual.Events) > 0 || !r.Input.IsZero()):
		r.Inconclusive = "a runner cannot be given this program's input, or the made-up answers of its events"
		return nil
	}
	stages, err := tool.Apply(ctx, Work{one, cmp.Or(r.After, r.Before), &r.Actual})
	if err != nil {
		return err
	}
	for _, stage := range stages {
		r.PassLines = append(r.PassLines, stage.Ran...)
		r.stage, r.stderr = stage.Name, stage.Stderr
		switch {
		case stage.Runs:
			r.judgeProcess(stage)
		case stage.Failure != nil:
			r.reportFailure(stage.Failure)
		default:
			c.judgeModule(ctx, r, stage.Module)
		}
		if len(r.Findings) > 0 {
			break
		}
	}
	return nil
}
