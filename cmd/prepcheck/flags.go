package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/internal/subject/pass"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

// passFlags configure the built-in optimizer.
type passFlags struct {
	passes   []string
	fromEnv  bool
	helpers  string
	validate bool
}

func (f *passFlags) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.passes, "passes", nil, "the built-in passes to run, of "+strings.Join(aotprep.Passes(), ", ")+" (default all)")
	flags.BoolVar(&f.fromEnv, "from-env", false, "run only the passes that Hakorune's NYASH_* variables switch on")
	flags.StringVar(&f.helpers, "helpers", "classic", "the helper `names` that the built-in optimizer writes: classic or current")
	flags.BoolVar(&f.validate, "validate", false, "validate the module after each built-in pass")
}

func (f *passFlags) builtIn(program *inputFlags) (aotprep.Optimizer, error) {
	o := aotprep.Optimizer{Passes: f.passes, CurrentHelpers: f.helpers == "current", Entry: program.entry, Validate: f.validate}
	input, err := program.input()
	if input.Entry == "" || input.Entry == program.entry {
		o.Args = input.Args // it reasons from them
	}
	switch {
	case err != nil:
		return o, err
	case f.helpers != "classic" && f.helpers != "current":
		return o, fmt.Errorf("--helpers is classic or current, not %q", f.helpers)
	case f.fromEnv && f.passes != nil:
		return o, errors.New("--passes and --from-env both choose the passes; give one")
	case f.fromEnv:
		o.Passes = aotprep.PassesFromEnv(os.Getenv)
	}
	return o, o.Check()
}

// optimizerFlags choose the optimizer.
type optimizerFlags struct {
	inputFlags
	passFlags
	flags      *pflag.FlagSet
	line       string
	persistent bool
	timeout    time.Duration
	started    []*command.Optimizer
	config     config
}

func (f *optimizerFlags) register(flags *pflag.FlagSet) {
	f.flags = flags
	flags.StringVar(&f.line, "optimizer", "", "a `command` that reads a module and writes one: on its standard streams, or in the files {in} and {out}; or a pass in Hakorune, PATH.hako[:Box.method] (default the built-in optimizer)")
	flags.BoolVar(&f.persistent, "persistent", false, "keep the optimizer running, and exchange a module a line")
	flags.DurationVar(&f.timeout, "timeout", command.DefaultTimeout, "how long a command may take for one module")
	flags.StringVar(&f.config.path, "config", "", "the `file` of settings (default the nearest "+configFile+", here or above)")
	f.passFlags.register(flags)
	f.inputFlags.register(flags)
}

// command reads the command line that a flag holds.
func (f *optimizerFlags) command(flag string) (*command.Command, error) {
	parsed, err := command.ParseIn(f.config.dirOf(flag), f.flags.Lookup(flag).Value.String())
	if err != nil {
		return nil, err
	}
	return parsed, f.limit(parsed)
}

func (f *optimizerFlags) limit(c *command.Command) error {
	if f.timeout <= 0 {
		return errors.New("--timeout must be above 0")
	}
	c.Timeout, c.MaxOutput = f.timeout, int64(f.maxFile)
	return nil
}

func (f *optimizerFlags) process(flag string) (check.Optimizer, error) {
	optimizer, err := pass.Optimizer(f.config.dirOf(flag), f.flags.Lookup(flag).Value.String())
	if err != nil {
		return nil, err
	}
	optimizer.Persistent = f.persistent
	f.started = append(f.started, optimizer)
	return optimizer, f.limit(optimizer.Command)
}

// optimizer takes an empty --optimizer for a mistake, such as an unset variable: checking the built-in one instead would pass.
func (f *optimizerFlags) optimizer() (check.Optimizer, error) {
	if !f.flags.Changed("optimizer") {
		return f.builtIn(&f.inputFlags)
	}
	if f.passes != nil || f.fromEnv || f.flags.Changed("helpers") {
		return nil, errors.New("--passes, --from-env and --helpers are for the built-in optimizer, not for --optimizer")
	}
	return f.process("optimizer")
}

func (f *optimizerFlags) close() {
	for _, optimizer := range f.started {
		optimizer.Close()
	}
}

// checkFlags configure the checks.
type checkFlags struct {
	optimizerFlags
	checks, waive    []string
	engine, spelling string
	base, runner     string
	solver           string
	jobs             int
	wholeProgram     bool
}

func (f *checkFlags) register(flags *pflag.FlagSet, limits outcome.Limits) {
	f.optimizerFlags.register(flags)
	f.registerLimits(flags, limits)
	flags.StringSliceVar(&f.checks, "checks", []string{"equiv", "hot"}, "the checks to make, of equiv, hot, perf")
	flags.StringVar(&f.engine, "engine", string(fuzz.Wasm), "what runs the optimized module besides the interpreter: wasm, cc, or interp for nothing else")
	flags.StringSliceVar(&f.waive, "waive", nil, "allow these differences: "+strings.Join(interp.DifferenceNames, ", ")+", or all those of helpers")
	flags.StringVar(&f.spelling, "spelling", "", "how modules are written for the optimizer: compact, sorted, indented, unified, or all (default as they are)")
	flags.String("compiler", "", "the `path` of a Hakorune executable, to check it on source programs; an optimizer may follow it")
	flags.StringVar(&f.base, "base", "", "an earlier version of the optimizer, as a `command`, or of the compiler; report only what got worse")
	flags.BoolVar(&f.wholeProgram, "whole-program", false, "the optimizer reasons from all calls of a function, so other arguments need not work")
	flags.StringVar(&f.solver, "solver", "", "the `command` of an SMT solver, such as cvc5, or none (default z3, if it is installed)")
	flags.IntVarP(&f.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "how many things to do at once")
}

func (f *checkFlags) registerRunner(flags *pflag.FlagSet) {
	flags.StringVar(&f.runner, "runner", "", "a `command` that runs the module {} on another VM, to compare with the interpreter")
}

// subject returns the tools that the flags name.
func (f *checkFlags) subject() (check.Subject, error) {
	optimizer, err := f.optimizer()
	if err != nil || !f.flags.Changed("runner") {
		return pipeline.SubjectOf(optimizer), err
	}
	if !strings.Contains(f.runner, f.entry) {
		return nil, fmt.Errorf("the runner would not start in %s, as --entry has the interpreter do; name it in the runner's command too", f.entry)
	}
	vm, err := f.command("runner")
	if f.runsOnly() {
		optimizer = nil
	}
	return append(pipeline.SubjectOf(optimizer), check.Running(vm)), err
}

// runsOnly reports whether modules go to the runner as they are, since a VM has no hot helpers.
func (f *checkFlags) runsOnly() bool {
	return f.flags.Changed("runner") && !f.typed("optimizer", "passes")
}

// checker returns the checker, with the whole native pipeline as its engine, and the spellings.
func (f *checkFlags) checker() (*check.Checker, []mir.Spelling, error) {
	c := &check.Checker{Entry: f.entry, Limits: f.limits, Meter: fuzz.NewMeter(), Try: true, WholeProgram: f.wholeProgram}
	spellings, spellingErr := mir.ParseSpellings(f.spelling)
	var checksErr, waiveErr, subjectErr, rangeErr error
	c.Checks, checksErr = check.ParseChecks(f.checks)
	c.Waive, waiveErr = interp.ParseDifferences(f.waive)
	c.Subject, subjectErr = f.subject()
	solver, solverErr := f.solverCommand()
	c.Solver, subjectErr = solver, errors.Join(subjectErr, solverErr)
	base, baseErr := f.baseOptimizer()
	c.Base = pipeline.SubjectOf(base)
	if f.flags.Changed("runner") {
		c.Profile = profile.VM // a campaign puts its generator's in its place
	}
	if f.runsOnly() {
		c.Checks = check.Equiv
	}
	if f.compiles() && subjectErr == nil {
		subjectErr = f.useCompiler(c)
	}
	if f.jobs < 1 || f.jobs > 1024 || f.limits.Steps < 0 {
		rangeErr = errors.New("--jobs must be from 1 to 1024, and --max-steps cannot be negative")
	}
	err := errors.Join(spellingErr, checksErr, waiveErr, subjectErr, baseErr, rangeErr)
	if err != nil {
		return nil, nil, err
	}
	c.Engine = fuzz.EngineName(f.engine).Native(wasm.Options{Watchdog: true, Parallel: f.jobs > 1})
	return c, spellings, fuzz.EngineName(f.engine).Check()
}

func (f *checkFlags) baseOptimizer() (check.Optimizer, error) {
	if !f.flags.Changed("base") || f.compiles() {
		return nil, nil
	}
	return f.process("base")
}

// reproduce returns the command that checks the program at a path as this one does.
// With a second path, that is its optimized form. What the file of settings says is left to that.
func (f *checkFlags) reproduce(paths ...string) string {
	words := []string{"prepcheck", "check"}
	for _, path := range paths {
		words = append(words, command.Quoted(path))
	}
	names := []string{"config", "timeout", "runner", "checks", "engine", "waive", "entry", "whole-program", "solver"}
	if len(paths) == 1 {
		names = append([]string{"compiler", "optimizer", "persistent", "base", "passes", "from-env", "helpers"}, names...)
	}
	return strings.Join(append(words, f.asTyped(names...)...), " ")
}

// asTyped returns those of these flags that the command line sets, as words for a shell.
func (f *optimizerFlags) asTyped(names ...string) (words []string) {
	for _, name := range names {
		flag := f.flags.Lookup(name)
		if !f.typed(name) {
			continue
		}
		switch value := flag.Value.(type) {
		case pflag.SliceValue:
			words = append(words, "--"+name, command.Quoted(strings.Join(value.GetSlice(), ",")))
		default:
			if flag.NoOptDefVal != "" {
				words = append(words, "--"+name+"="+value.String())
			} else {
				words = append(words, "--"+name, command.Quoted(value.String()))
			}
		}
	}
	return words
}

// typed reports whether the command line itself sets one of these flags.
func (f *optimizerFlags) typed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.flags.Changed(name) && !f.config.sets[name] })
}
