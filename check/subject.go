package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Subject is what is being checked: the tools that a program goes through, in turn.
// With none, the program stands for its own output, so that only the Engine is checked.
type Subject []Tool

// Tool is an optimizer, a runner or a compiler. It must be safe for concurrent use.
type Tool interface {
	Traits() Traits
	// Apply returns what the tool makes of a program. The checker judges the stages in order, up to the
	// first that goes wrong. An error is no fault of the tool's: it cannot be started, or ctx has ended.
	Apply(ctx context.Context, work Work) ([]Stage, error)
}

// Work is what a Tool is given.
type Work struct {
	Case
	// Module is the output of the tools before it, and Ran what that does on the interpreter.
	Module *mir.Module
	Ran    *outcome.Outcome
}

// Stage is one product of a tool: a module, a run, or the failure to give either.
type Stage struct {
	// Name, if set, is recorded in a finding.
	Name string
	// Module is held against the original. It need not be valid.
	Module *mir.Module
	// Process is held against the interpreter's run of the last module.
	Process *command.Result
	Failure *command.Failure
	// Runs is set if the stage is a run, whether or not it gave a Process.
	Runs   bool
	Stderr string
	// Ran lists the lines that this module reached, in a tool that is written in Hakorune.
	Ran []mir.Source
}

// Traits holds all that the rest of prepcheck may ask about a tool.
type Traits struct {
	// Name is how reports call it.
	Name string
	// Runs is set for a tool that runs modules, and so takes the place of native code.
	Runs bool
	// Process is set if each call goes to another process, and Starts if it starts one.
	Process, Starts bool
	// WholeProgram is set if the tool reasons from all calls of a function.
	WholeProgram bool
	// Compiler is set for a tool that takes source.
	Compiler *compiler.Compiler
	// Blame, if set, finds the rewrite of m after which fails starts to hold.
	Blame func(ctx context.Context, m *mir.Module, fails func(optimized *mir.Module) bool) (Culprit, bool)
	// Watched, if set, returns the same tool, which also tells each rewrite that it makes.
	Watched func(tell func(rewrite string)) Tool
	// Coverage, if set, says which lines of a tool that is written in Hakorune have never run.
	Coverage func() hako.Coverage
}

// Culprit is a rewrite that is at fault.
type Culprit struct {
	Pass, Rule string
	// Text also says which instruction.
	Text string
}

// Traits sums up those of the tools. Only a subject with one optimizer can blame a rewrite.
func (s Subject) Traits() Traits {
	var all Traits
	var names []string
	for _, tool := range s {
		t := tool.Traits()
		names = append(names, t.Name)
		all.Runs, all.WholeProgram = all.Runs || t.Runs, all.WholeProgram || t.WholeProgram
		all.Compiler = cmp.Or(all.Compiler, t.Compiler)
		all.Process, all.Starts = all.Process || t.Process, all.Starts || t.Starts
	}
	optimizers := s.Optimizers()
	if len(optimizers) == 1 {
		all.Blame = optimizers[0].Traits().Blame
	}
	all.Name = strings.Join(names, " and ")
	return all
}

// Coverage returns that of the tools which have one, or nil.
func (s Subject) Coverage() hako.Coverage {
	var all hako.Coverage
	for _, tool := range s {
		coverage := tool.Traits().Coverage
		if coverage != nil {
			all = append(all, coverage()...)
		}
	}
	return all
}

// Optimizers returns the tools that give modules.
func (s Subject) Optimizers() Subject { return s.where(false) }

// Runners returns those that run them.
func (s Subject) Runners() Subject { return s.where(true) }

func (s Subject) where(runs bool) Subject {
	return slices.DeleteFunc(slices.Clone(s), func(t Tool) bool { return t.Traits().Runs != runs })
}

// Optimizing returns the tool that calls an optimizer.
func Optimizing(optimizer Optimizer, traits Traits) Tool { return optimizing{optimizer, traits} }

type optimizing struct {
	optimizer Optimizer
	traits    Traits
}

func (o optimizing) Traits() Traits { return o.traits }

func (o optimizing) Apply(ctx context.Context, work Work) ([]Stage, error) {
	answer, err := Ask(ctx, o.optimizer, work.Module)
	stage := Stage{Module: answer.Module, Stderr: answer.Stderr, Ran: answer.Ran}
	if answer.Module != nil {
		answer.Module.InheritSource(work.Module)
	}
	if errors.As(err, &stage.Failure) {
		stage.Stderr, err = stage.Failure.Stderr, nil
	}
	return []Stage{stage}, err
}

// given stands for the optimizer of a Case that comes with its output.
type given struct{}

func (given) Traits() Traits { return Traits{} }

func (given) Apply(_ context.Context, work Work) ([]Stage, error) {
	return []Stage{{Module: work.After}}, nil
}
