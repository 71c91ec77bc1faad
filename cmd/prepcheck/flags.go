package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/command"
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

func (f *passFlags) builtIn(entry string) (aotprep.Optimizer, error) {
	o := aotprep.Optimizer{Passes: f.passes, CurrentHelpers: f.helpers == "current", Entry: entry, Validate: f.validate}
	switch {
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
}

func (f *optimizerFlags) register(flags *pflag.FlagSet) {
	f.flags = flags
	flags.StringVar(&f.line, "optimizer", "", "a `command` that reads a module and writes one: on its standard streams, or in the files {in} and {out} (default the built-in optimizer)")
	flags.BoolVar(&f.persistent, "persistent", false, "keep the optimizer running, and exchange a module a line")
	flags.DurationVar(&f.timeout, "timeout", command.DefaultTimeout, "how long a command may take for one module")
	f.passFlags.register(flags)
	f.inputFlags.register(flags)
}

func (f *optimizerFlags) command(line string) (*command.Command, error) {
	parsed, err := command.Parse(line)
	if err != nil {
		return nil, err
	}
	if f.timeout <= 0 {
		return nil, errors.New("--timeout must be above 0")
	}
	parsed.Timeout, parsed.MaxOutput = f.timeout, int64(f.maxFile)
	return parsed, nil
}

func (f *optimizerFlags) process(line string) (check.Optimizer, error) {
	parsed, err := f.command(line)
	if err != nil {
		return nil, err
	}
	optimizer := &command.Optimizer{Command: parsed, Persistent: f.persistent}
	f.started = append(f.started, optimizer)
	return optimizer, nil
}

// optimizer takes an empty --optimizer for a mistake, such as an unset variable: checking the built-in one instead would pass.
func (f *optimizerFlags) optimizer() (check.Optimizer, error) {
	if !f.flags.Changed("optimizer") {
		return f.builtIn(f.entry)
	}
	if f.passes != nil || f.fromEnv || f.flags.Changed("helpers") {
		return nil, errors.New("--passes, --from-env and --helpers are for the built-in optimizer, not for --optimizer")
	}
	return f.process(f.line)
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
	jobs             int
}

func (f *checkFlags) register(flags *pflag.FlagSet, limits outcome.Limits) {
	f.optimizerFlags.register(flags)
	f.registerLimits(flags, limits)
	flags.StringSliceVar(&f.checks, "checks", []string{"equiv", "hot"}, "the checks to make, of equiv, hot, perf")
	flags.StringVar(&f.engine, "engine", string(fuzz.Wasm), "what runs the optimized module besides the interpreter: wasm, cc, or interp for nothing else")
	flags.StringSliceVar(&f.waive, "waive", nil, "allow helpers to differ from their methods in these ways: "+strings.Join(interp.DifferenceNames, ", ")+", or all")
	flags.StringVar(&f.spelling, "spelling", "", "how modules are written for the optimizer: compact, sorted, indented, unified, or all (default as they are)")
	flags.StringVar(&f.base, "base", "", "an earlier version of the optimizer, as a `command`; report only what got worse")
	flags.IntVarP(&f.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "how many things to do at once")
}

func (f *checkFlags) registerRunner(flags *pflag.FlagSet) {
	flags.StringVar(&f.runner, "runner", "", "a `command` that runs the module {} on another VM, to compare with the interpreter")
}

// checker returns the checker, with the whole native pipeline as its engine, and the spellings.
func (f *checkFlags) checker() (*check.Checker, []mir.Spelling, error) {
	c := &check.Checker{Entry: f.entry, Limits: f.limits, Meter: fuzz.NewMeter()}
	spellings, err := mir.ParseSpellings(f.spelling)
	var errs [6]error
	c.Checks, errs[0] = check.ParseChecks(f.checks)
	c.Waive, errs[1] = interp.ParseDifferences(f.waive)
	c.Optimizer, errs[2] = f.optimizer()
	if f.flags.Changed("base") {
		c.Base, errs[3] = f.process(f.base)
	}
	if f.flags.Changed("runner") {
		if c.Runner, errs[4] = f.command(f.runner); !strings.Contains(f.runner, f.entry) {
			errs[4] = fmt.Errorf("the runner would not start in %s, as --entry has the interpreter do; name it in the runner's command too", f.entry)
		}
		if !f.flags.Changed("optimizer") && f.passes == nil { // a VM has no hot helpers
			c.Optimizer, c.Checks = nil, check.Equiv
		}
	}
	if f.jobs < 1 || f.jobs > 1024 || f.limits.Steps < 0 {
		errs[5] = errors.New("--jobs must be from 1 to 1024, and --max-steps cannot be negative")
	}
	if err = errors.Join(err, errors.Join(errs[:]...)); err == nil {
		err = fuzz.EngineName(f.engine).Check()
	}
	c.Engine = fuzz.EngineName(f.engine).Native(wasm.Options{Watchdog: true, Parallel: f.jobs > 1})
	return c, spellings, err
}

func quoted(word string) string {
	if text, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return text
	}
	return strconv.Quote(word)
}

// reproduce returns the command that checks the program at a path as this one does.
func (f *checkFlags) reproduce(path string) string {
	words := []string{"prepcheck", "check", quoted(path)}
	for _, name := range []string{"optimizer", "persistent", "timeout", "base", "runner", "passes", "from-env", "helpers", "checks", "engine", "waive", "entry"} {
		flag := f.flags.Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		switch value := flag.Value.(type) {
		case pflag.SliceValue:
			words = append(words, "--"+name, quoted(strings.Join(value.GetSlice(), ",")))
		default:
			if flag.NoOptDefVal != "" {
				words = append(words, "--"+name+"="+value.String())
			} else {
				words = append(words, "--"+name, quoted(value.String()))
			}
		}
	}
	return strings.Join(words, " ")
}
