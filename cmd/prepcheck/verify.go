package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck"
	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
)

type verifier struct {
	checkFlags
	reportFlags
	knownFlags
	generator generatorFlags
	gate      prepcheck.Gate
	baseline  string
	timed     timedFlags
}

func verifyCommand() *cobra.Command {
	var v verifier
	c := &cobra.Command{
		Use:   "verify [FOLDER...]",
		Short: "The pre-merge gate: corpus, fuzzing and benchmarks",
		Long: `Replay the built-in corpus and the folders of your own MIR, fuzz with a fixed seed,
and check the benchmarks' answers and ratios. The same settings check the same
programs on any machine; one too slow to finish is told that the run was inconclusive.

Any flag can be set in prepcheck.toml; prepcheck init writes one.`,
		Example: `  prepcheck verify --optimizer './opt --fast' --html report.html
  prepcheck verify --optimizer ./opt --accept   # list the findings as known`,
		RunE: func(_ *cobra.Command, dirs []string) error { return v.run(dirs) },
	}
	flags := c.Flags()
	flags.DurationVar(&v.gate.Time, "time", prepcheck.DefaultTime, "size the work for about this long")
	flags.IntVar(&v.gate.Programs, "programs", 0, "the number of random programs (default by --time)")
	flags.StringSliceVar(&v.gate.Dirs, "dirs", nil, "folders of your own MIR, as the arguments are")
	flags.StringVar(&v.baseline, "baseline", "", "also fail if a benchmark is slower than in this `file` from bench --save-baseline")
	flags.BoolVar(&v.gate.NoBenchmarks, "no-benchmarks", false, "leave out the benchmarks, which need a C compiler")
	v.timed.register(flags, gateRunnerFlag)
	registerSearch(flags, &v.gate.Search)
	v.knownFlags.register(flags)
	v.generator.register(c)
	v.checkFlags.register(flags, check.DefaultLimits)
	v.reportFlags.register(flags)
	v.registerOut(flags)
	_ = flags.MarkHidden("entry")
	return c
}

func (v *verifier) configure(dirs []string) error {
	err := v.config.apply(v.flags)
	if err != nil {
		return err
	}
	g := &v.gate
	checker, spellings, err := v.checker()
	generator, generatorErr := v.generator.options()
	err = cmp.Or(err, generatorErr)
	if err != nil {
		return err
	}
	if g.Time <= 0 || g.Programs < 0 {
		return errors.New("--time must be above 0, and --programs cannot be negative")
	}
	g.Optimizer, _ = v.optimizer() // checker has said what is wrong with either
	g.Base, _ = v.baseOptimizer()
	g.Compiler, g.BaseCompiler = checker.Subject.Traits().Compiler, checker.Base.Traits().Compiler
	if g.Compiler != nil && !v.optimizes() {
		g.Optimizer = nil
	}
	g.Checks, g.Waive, g.Limits, g.WholeProgram = checker.Checks, checker.Waive, checker.Limits, checker.WholeProgram
	g.Solver = append([]string{}, checker.Solver...)
	g.Known, g.Reproduce = v.knownFolder(), func(path string) string { return v.reproduce(path) }
	g.Engine, g.Spellings, g.Jobs, g.Out = fuzz.EngineName(v.engine), spellings, v.jobs, v.out
	g.Generator, g.Seed, g.Dirs = generator, v.generator.seed, append(g.Dirs, dirs...)
	if v.accept {
		g.Accept = v.known
	}
	g.Timed, err = v.timed.tool(&v.optimizerFlags, false)
	if err == nil && v.baseline != "" {
		g.Baseline, err = bench.LoadBaseline(v.baseline)
	}
	return err
}

func (v *verifier) run(dirs []string) error {
	defer v.close()
	err := v.configure(dirs)
	if err != nil {
		return err
	}
	defer collectRarely()()
	var bar progress
	v.gate.Progress = bar.show
	r, err := v.gate.Run(interruptible())
	bar.clear()
	if err == nil {
		err = v.acceptFindings(r)
	}
	return v.finish(r, err)
}
