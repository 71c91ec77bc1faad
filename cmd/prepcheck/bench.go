package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/pipeline"
	"github.com/prepcheck/prepcheck/report"
)

type bencher struct {
	optimizerFlags
	reportFlags
	bench                bench.Bench
	names                []string
	twin, baseline, save string
	budgetMS             int
	benchstat            bool
}

func benchCommand() *cobra.Command {
	var b bencher
	c := &cobra.Command{
		Use:   "bench [FILE --twin X.c]",
		Short: "Time optimized programs against their twins in C",
		Long: `Time matmul, maplin, arraymap, linidx and matmul_phi_chain, or a program of your
own, against C compiled with -O3 -march=native. Answers are checked first.
A wrong answer, or a significant slowdown against --baseline, is a finding.`,
		Example: `  prepcheck bench --case matmul --engine cc
  prepcheck bench --save-baseline base.json
  prepcheck bench --baseline base.json --optimizer ./opt`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return b.run(args) },
	}
	flags := c.Flags()
	flags.StringSliceVar(&b.names, "case", nil, "the built-in cases to time, or all for those of other shapes too")
	flags.StringVar(&b.twin, "twin", "", "the C `file` that does what FILE does")
	flags.StringSliceVar(&b.bench.Engines, "engine", []string{"cc", "wasm"}, "cc, wasm or both")
	flags.IntVar(&b.bench.Runs, "runs", bench.DefaultRuns, "the number of rounds for each case and engine")
	flags.IntVar(&b.budgetMS, "budget-ms", 0, "go on with rounds for this long, up to --runs if that is given")
	flags.StringVar(&b.baseline, "baseline", "", "compare with the ratios in this `file`")
	flags.StringVar(&b.save, "save-baseline", "", "save the ratios to this `file`")
	flags.BoolVar(&b.benchstat, "benchstat", false, "print each round in the format that benchstat reads")
	b.optimizerFlags.register(flags)
	b.reportFlags.register(flags)
	b.registerOut(flags)
	c.MarkFlagsMutuallyExclusive("json", "benchstat")
	_ = flags.MarkHidden("entry")
	return c
}

func (b *bencher) cases(files []string) ([]bench.Case, error) {
	if len(files) == 0 && b.twin == "" {
		return bench.Cases(b.names)
	} else if len(files) == 0 || b.twin == "" || b.names != nil {
		return nil, errors.New("a case of your own is FILE with --twin, and without --case")
	}
	m, err := b.readProgram(files[0])
	twin, twinErr := corpus.ReadText(b.twin)
	return []bench.Case{{Name: strings.TrimSuffix(filepath.Base(files[0]), filepath.Ext(files[0])), Module: m, Twin: twin}}, cmp.Or(err, twinErr)
}

func (b *bencher) configure(cases []bench.Case) (err error) {
	settings := &b.bench
	if len(settings.Engines) == 0 || slices.ContainsFunc(settings.Engines, func(e string) bool { return e != "cc" && e != "wasm" }) {
		return fmt.Errorf("bench times native code: --engine is cc or wasm, not %q", strings.Join(settings.Engines, ","))
	}
	if settings.Runs < 1 || b.budgetMS < 0 {
		return errors.New("--runs must be above 0, and --budget-ms cannot be negative")
	}
	if settings.Budget = time.Duration(b.budgetMS) * time.Millisecond; b.budgetMS > 0 && !b.flags.Changed("runs") {
		settings.Runs = 0
	}
	if settings.Optimizer, err = b.optimizer(); err != nil || b.baseline == "" {
		return err
	}
	if settings.Baseline, err = bench.LoadBaseline(b.baseline); err != nil {
		return err
	}
	return settings.Baseline.Covers(cases, settings.Engines)
}

func (b *bencher) run(files []string) error {
	defer b.close()
	// The engine in the file is that of the checks.
	err := b.config.apply(b.flags, slices.Concat(gateSettings, []string{"engine"})...)
	if err != nil {
		return err
	}
	cases, err := b.cases(files)
	if err == nil {
		err = b.configure(cases)
	}
	if err != nil {
		return err
	}
	var bar progress
	r, began := &report.Report{Subject: pipeline.SubjectOf(b.bench.Optimizer).Traits().Name, Checks: "its answers and its speed against C"}, time.Now()
	b.bench.Progress = func(name string) {
		bar.show("timing "+report.Printable(name), r.Programs, len(cases))
		r.Programs++
	}
	result, err := b.bench.Run(interruptible(), cases)
	bar.clear()
	r.Cases, r.Findings, r.Seconds = result.Rows, result.Findings, time.Since(began).Seconds()
	if errors.As(err, &bench.Inconclusive{}) {
		warn("%v", err)
		err, r.Reasons = nil, []string{err.Error()}
	}
	for _, f := range r.Findings {
		if err := f.Save(b.out); err != nil {
			warn("cannot save a finding: %v", err)
		}
	}
	if r.Conclude(); b.save != "" && err == nil && r.Verdict == report.Pass {
		err = bench.SaveBaseline(b.save, r.Cases)
	}
	if b.benchstat && err == nil {
		return b.writeFiles(r, say(r.Benchstat()))
	}
	return b.finish(r, err)
}
