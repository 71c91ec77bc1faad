package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck"
	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/report"
)

const defaultKnown = "prepcheck-known"

type verifier struct {
	checkFlags
	reportFlags
	generator        generatorFlags
	gate             prepcheck.Gate
	config, baseline string
	accept           bool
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
  prepcheck verify --optimizer ./opt --accept   # list today's findings as known`,
		RunE: func(_ *cobra.Command, dirs []string) error { return v.run(dirs) },
	}
	flags := c.Flags()
	flags.StringVar(&v.config, "config", configFile, "the `file` of settings")
	flags.DurationVar(&v.gate.Time, "time", prepcheck.DefaultTime, "size the work for about this long")
	flags.IntVar(&v.gate.Programs, "programs", 0, "the number of random programs (default by --time)")
	flags.StringSliceVar(&v.gate.Dirs, "dirs", nil, "folders of your own MIR, as the arguments are")
	flags.StringVar(&v.gate.Known, "known", defaultKnown, "a `folder` of findings that do not fail the gate")
	flags.BoolVar(&v.accept, "accept", false, "add this run's findings to the known ones")
	flags.StringVar(&v.baseline, "baseline", "", "also fail if a benchmark is slower than in this `file` from bench --save-baseline")
	flags.BoolVar(&v.gate.NoBenchmarks, "no-benchmarks", false, "leave out the benchmarks, which need a C compiler")
	v.generator.register(c)
	v.checkFlags.register(flags, check.DefaultLimits)
	v.reportFlags.register(flags)
	v.registerOut(flags)
	_ = flags.MarkHidden("entry")
	return c
}

func (v *verifier) configure(dirs []string) error {
	if err := applyConfig(v.config, v.flags); err != nil {
		return err
	}
	g := &v.gate
	checker, spellings, err := v.checker()
	generator, generatorErr := v.generator.options()
	if err = cmp.Or(err, generatorErr); err != nil {
		return err
	}
	if g.Time <= 0 || g.Programs < 0 {
		return errors.New("--time must be above 0, and --programs cannot be negative")
	}
	g.Optimizer, g.Base, g.Checks, g.Waive, g.Limits = checker.Optimizer, checker.Base, checker.Checks, checker.Waive, checker.Limits
	g.Engine, g.Spellings, g.Jobs, g.Out, g.Reproduce = fuzz.EngineName(v.engine), spellings, v.jobs, v.out, v.reproduce
	g.Generator, g.Seed, g.Dirs = generator, v.generator.seed, append(g.Dirs, dirs...)
	if v.baseline != "" {
		g.Baseline, err = bench.LoadBaseline(v.baseline)
	}
	return err
}

func (v *verifier) run(dirs []string) error {
	defer v.close()
	if err := v.configure(dirs); err != nil {
		return err
	}
	known := v.gate.Known
	if _, err := os.Stat(known); errors.Is(err, os.ErrNotExist) && (v.accept || known == defaultKnown) {
		v.gate.Known = ""
	}
	defer collectRarely()()
	var bar progress
	v.gate.Progress = bar.show
	r, err := v.gate.Run(interruptible())
	bar.clear()
	if v.accept && err == nil {
		for _, f := range r.Findings {
			if err := f.Save(known); err != nil {
				return fmt.Errorf("cannot add to %s: %w", known, err)
			}
			r.Known = append(r.Known, report.Known{Path: f.Folder(), Kind: f.Kind, Cause: f.Cause})
		}
		warn("added %s to %s; commit that folder", report.Count(len(r.Findings), "finding"), known)
	}
	return v.finish(r, err)
}
