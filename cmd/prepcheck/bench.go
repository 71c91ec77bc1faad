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
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/report"
)

type bencher struct {
	optimizerFlags
	reportFlags
	bench                bench.Bench
	timed                timedFlags
	names                []string
	size                 string
	twin, baseline, save string
	budgetMS             int
	benchstat            bool
}

func benchCommand() *cobra.Command {
	var b bencher
	c := &cobra.Command{
		Use:   "bench [FILE [--twin X.c]]",
		Short: "Time optimized programs, your VM or your build against C",
		Long: `Time matmul, maplin, arraymap, linidx and matmul_phi_chain, or a program of your
own, against C compiled with -O3 -march=native. Answers are checked first.
Without a twin, the optimized program is timed against the unoptimized one.
A wrong answer, or a significant slowdown against --baseline, is a finding.`,
		Example: `  prepcheck bench --case matmul --engine cc
  prepcheck bench --save-baseline base.json
  prepcheck bench --baseline base.json --optimizer ./opt
  prepcheck bench --checklist --optimizer ./opt
  prepcheck bench --runner 'my-vm {}'
  prepcheck bench --build 'my-compiler {in} -o {out}' --from source`,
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
	flags.StringVar(&b.size, "size", "", "the `size` of the built-in cases: small, full or a number (default full, but small for --runner)")
	flags.BoolVar(&b.bench.Checklist, "checklist", false, "also require that hot calls are rewritten, that matmul meets a tier, and that the other cases are no slower")
	b.timed.register(flags, "runner")
	flags.StringVar(&b.timed.runner, gateRunnerFlag, "", "--runner, as the file of settings calls it")
	b.optimizerFlags.register(flags)
	flags.Lookup("timeout").Usage = "how long a command may take for one module; unless it is set, a VM or a build gets 1m"
	b.reportFlags.register(flags)
	b.registerOut(flags)
	c.MarkFlagsMutuallyExclusive("json", "benchstat")
	c.MarkFlagsMutuallyExclusive("checklist", "case")
	c.MarkFlagsMutuallyExclusive("runner", gateRunnerFlag)
	_ = flags.MarkHidden("entry")
	_ = flags.MarkHidden(gateRunnerFlag)
	return c
}

func (b *bencher) cases(files []string) ([]bench.Case, error) {
	switch {
	case len(files) == 0 && b.flags.Changed("twin"):
		return nil, errors.New("--twin is the twin of a FILE of your own")
	case len(files) == 0:
		return b.bench.Cases(b.names, b.size)
	case b.typed("case", "size", "checklist"):
		return nil, errors.New("--case, --size and --checklist are for the built-in cases, not for a FILE")
	}
	own, err := b.ownCase(files[0])
	return []bench.Case{own}, err
}

func (b *bencher) ownCase(path string) (c bench.Case, err error) {
	c.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	c.Module, err = b.readProgram(path)
	if err == nil && b.flags.Changed("twin") {
		c.Twin, err = corpus.ReadText(b.twin)
		c.Twin = fmt.Appendf(nil, "#line 1 %q\n%s\n", report.Printable(b.twin), c.Twin) // so that the C compiler's errors name the file
		b.bench.TwinHeaders = filepath.Dir(b.twin)
	}
	if err != nil || !hako.IsSource(path) {
		return c, err
	}
	source, _, err := compiler.Read(path, int64(b.maxFile))
	if err != nil {
		return c, err
	}
	c.Source = source.Text
	if !source.StandsAlone() {
		c.SourcePath, err = filepath.Abs(path)
	}
	return c, err
}

// chooseTool sets what is timed in place of the engines, if anything.
func (b *bencher) chooseTool(files []string) error {
	tool, err := b.timed.tool(&b.optimizerFlags, slices.ContainsFunc(files, hako.IsSource))
	switch {
	case tool == nil:
		return err
	case b.typed("engine"):
		return errors.New("--runner and --build take the place of --engine")
	case tool.FromSource && (b.bench.Checklist || b.typed(optimizerNames...)):
		return errors.New("an optimizer writes MIR, so neither it nor --checklist goes with --from source")
	}
	tool.Optimized = tool.Optimized || b.bench.Checklist
	b.bench.Tool = tool
	return nil
}

// subject says what is checked.
func (b *bencher) subject() string {
	var names []string
	if b.bench.Optimizes() {
		names = append(names, pipeline.SubjectOf(b.bench.Optimizer).Traits().Name)
	}
	if b.bench.Tool != nil {
		names = append(names, b.bench.Tool.String())
	}
	return strings.Join(names, " and ")
}

func (b *bencher) configure() (err error) {
	settings := &b.bench
	if settings.Checklist && !b.typed("engine") {
		settings.Engines = []string{"cc"}
	}
	if len(settings.Engines) == 0 || slices.ContainsFunc(settings.Engines, func(e string) bool { return e != "cc" && e != "wasm" }) {
		return fmt.Errorf("bench times native code: --engine is cc or wasm, not %q", strings.Join(settings.Engines, ","))
	}
	slices.Sort(settings.Engines)
	settings.Engines = slices.Compact(settings.Engines)
	if settings.Runs < 1 || b.budgetMS < 0 {
		return errors.New("--runs must be above 0, and --budget-ms cannot be negative")
	}
	settings.Budget = time.Duration(b.budgetMS) * time.Millisecond
	if b.budgetMS > 0 && !b.flags.Changed("runs") {
		settings.Runs = 0
	}
	settings.Optimizer, err = b.optimizer()
	if err == nil && b.baseline != "" {
		settings.Baseline, err = bench.LoadBaseline(b.baseline)
	}
	return err
}

// readSettings takes from the file of settings what the command line leaves open.
func (b *bencher) readSettings() error {
	skipped := slices.Concat(gateSettings, []string{"engine", "size"}) // in the file, those are about the random programs
	if b.typed("engine", "runner") {
		skipped = append(skipped, gateRunnerFlag, "build")
	}
	err := b.config.apply(b.flags, skipped...)
	if b.flags.Changed(gateRunnerFlag) {
		b.timed.runnerFlag = gateRunnerFlag
	}
	return err
}

// checkPaths refuses, before any time is spent, a file that the flags cannot mean.
func (b *bencher) checkPaths() error {
	for _, name := range []string{"twin", "baseline", "save-baseline"} {
		if b.typed(name) && b.flags.Lookup(name).Value.String() == "" {
			return fmt.Errorf("--%s needs the name of a file", name)
		}
	}
	if b.save == "" {
		return nil
	}
	err := bench.CheckBaselinePath(b.save)
	if err != nil {
		return fmt.Errorf("--save-baseline: %w", err)
	}
	return nil
}

// reproduce returns the command that times one case again.
func (b *bencher) reproduce(name string, files []string) string {
	words := append([]string{"prepcheck", "bench"}, b.asTyped(
		"config", "runner", gateRunnerFlag, "build", "from", "engine", "optimizer", "persistent", "passes", "from-env", "helpers",
		"timeout", "twin", "checklist", "size", "runs", "budget-ms", "baseline")...)
	if len(files) > 0 {
		words = append(words, "--", command.Quoted(files[0]))
	} else if !b.bench.Checklist {
		words = append(words, "--case", name)
	}
	return strings.Join(words, " ")
}

func (b *bencher) run(files []string) error {
	defer b.close()
	err := cmp.Or(b.checkPaths(), b.readSettings())
	if err == nil {
		err = b.chooseTool(files)
	}
	if err == nil {
		err = b.configure()
	}
	if err != nil {
		return err
	}
	cases, err := b.cases(files)
	if err != nil {
		return err
	}
	var bar progress
	r, began := &report.Report{Subject: b.subject(), Checks: "its answers and its speed"}, time.Now()
	if cases[0].Twin != nil {
		r.Checks += " against C"
	}
	b.bench.Progress = func(name string) {
		bar.show("timing "+report.Printable(name), r.Programs, len(cases))
		r.Programs++
	}
	result, err := b.bench.Run(interruptible(), cases)
	bar.clear()
	r.Cases, r.Findings, r.Checklist, r.Seconds = result.Rows, result.Findings, result.Checklist, time.Since(began).Seconds()
	if errors.As(err, &bench.Inconclusive{}) {
		warn("%v", err)
		err, r.Reasons = nil, []string{err.Error()}
	}
	for _, f := range r.Findings {
		f.Reproduce = b.reproduce(f.Cause.What, files)
		err := f.Save(b.out)
		if err != nil {
			warn("cannot save a finding: %v", err)
		}
	}
	r.Conclude()
	if b.save != "" && err == nil && r.Verdict == report.Pass {
		err = bench.SaveBaseline(b.save, r.Cases)
	} else if b.save != "" {
		warn("%s is not written, as only a run that passes is saved as a baseline", b.save)
	}
	if b.benchstat && err == nil {
		for _, f := range r.Findings { // benchstat's format has no place for them
			warn("%s: %s", f.Kind, f.Message)
		}
		return b.writeFiles(r, say(r.Benchstat()))
	}
	return b.finish(r, err)
}
