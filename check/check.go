// Package check asks three questions of one module and its optimized form: does
// it mean the same (equiv), was every hot collection call rewritten (hot), and
// is it no slower (perf). It takes the optimizer as an interface, and shares no
// analysis with any.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/command"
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
	// Optimizer makes the optimized module for a Case that has none. If it is nil
	// too, the original stands in, so that only the Engine or Runner is checked.
	Optimizer Optimizer
	// Base, if set, is an earlier version of the optimizer. What it gets wrong in the same way is not reported.
	Base   Optimizer
	Checks Checks
	// Engine runs the optimized module as native code; nil for the interpreter alone.
	Engine outcome.Engine
	// Runner, if set, is someone else's VM, which takes the Engine's place.
	Runner *command.Command
	// Meter is needed for Perf.
	Meter  Meter
	Entry  string
	Limits outcome.Limits
	// Waive allows the hot helpers to differ from their methods in these ways.
	Waive interp.Differences
	// Discard skips a program that is inconclusive before any optimizer touches it.
	Discard bool
}

// Case is a module to check.
type Case struct {
	// Before must be valid.
	Before *mir.Module
	// After is its optimized form, if that is at hand. It need not be valid.
	After *mir.Module
}

// CasesOf returns a case for each spelling of a module.
func CasesOf(m *mir.Module, spellings []mir.Spelling) []Case {
	cases := make([]Case, len(spellings))
	for i, spelling := range spellings {
		cases[i].Before = m.Respelt(spelling)
	}
	return cases
}

// Check checks each case. The native runs are made together, which is cheaper.
// An error means that checking was not possible: a command could not be started, or ctx ended.
func (c *Checker) Check(ctx context.Context, cases ...Case) ([]*Result, error) {
	results := make([]*Result, len(cases))
	for i, one := range cases {
		results[i] = &Result{Before: one.Before, After: one.After}
		if err := c.interpret(ctx, results[i]); err != nil {
			return nil, err
		}
	}
	agreed := slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return !r.agreed })
	if c.Checks&Equiv != 0 && c.Runner != nil {
		if err := c.checkRunner(ctx, agreed); err != nil {
			return nil, err
		}
	} else if c.Checks&Equiv != 0 && c.Engine != nil {
		c.checkEngine(ctx, agreed)
	}
	if c.Checks&Perf != 0 {
		c.checkPerf(ctx, agreed)
	}
	if err := c.dropOldFindings(ctx, results); err != nil {
		return nil, err
	}
	return results, context.Cause(ctx)
}

// One checks a module, having optimized it.
func (c *Checker) One(ctx context.Context, m *mir.Module) (*Result, error) {
	results, err := c.Check(ctx, Case{Before: m})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// Setup is how the checker runs a module.
func (c *Checker) Setup() outcome.Setup { return outcome.Setup{Entry: c.Entry, Limits: c.Limits} }

// interpret does all that needs no native code.
func (c *Checker) interpret(ctx context.Context, r *Result) error {
	r.setup = c.Setup()
	r.Expected, r.BeforeProfile = interp.Run(ctx, r.Before, interp.Options{Setup: r.setup})
	if !r.Expected.Conclusive() {
		r.Inconclusive = "the original " + r.Expected.Ending()
		if r.Discarded = c.Discard; r.Discarded {
			return nil
		}
	}
	if err := c.optimize(ctx, r); err != nil || len(r.Findings) > 0 {
		return err
	}
	c.compare(ctx, r)
	if c.Checks&Hot != 0 && r.AfterProfile != nil {
		r.checkHot()
	}
	return nil
}
