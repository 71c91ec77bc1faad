package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

const defaultCount = 2000

type fuzzer struct {
	checkFlags
	reportFlags
	generator       generatorFlags
	campaign        fuzz.Campaign
	shard           string
	stats, noShrink bool
}

func fuzzCommand() *cobra.Command {
	var f fuzzer
	c := &cobra.Command{
		Use:   "fuzz",
		Short: "Check random programs, and shrink what fails",
		Long: `Generate programs, check each, shrink those that fail, and fold findings with one
cause. The same seed and count give the same programs and findings for any --jobs.
Ctrl-C ends the campaign with a summary.`,
		Example: `  prepcheck fuzz --count 2000
  prepcheck fuzz --optimizer 'python3 opt.py' --checks equiv --time 5m
  prepcheck fuzz --compiler hakorune --time 10m
  prepcheck fuzz --runner 'hakorune --mir-json-file {}'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return f.run() },
	}
	flags := c.Flags()
	flags.Uint64Var(&f.campaign.Count, "count", defaultCount, "the number of programs, over all shards")
	flags.DurationVar(&f.campaign.Time, "time", 0, "run for this long instead")
	c.MarkFlagsMutuallyExclusive("count", "time")
	flags.IntVar(&f.campaign.MaxFindings, "max-findings", 0, "stop at this many different findings")
	flags.IntVar(&f.campaign.ProofEffort, "proof-effort", 1, "multiplies the solver's share of the time, which is about 3%; 0 gives it none")
	flags.StringVar(&f.shard, "shard", "", "check only the share `i/n` of the programs; see prepcheck merge")
	flags.BoolVar(&f.stats, "stats", false, "also describe the programs, and how often each rewrite fired")
	flags.BoolVar(&f.noShrink, "no-shrink", false, "report failing programs as they are")
	flags.StringVar(&f.campaign.Corpus, "corpus", "", "a `folder` that keeps the search's pool between runs, and whose programs seed it")
	registerSearch(flags, &f.campaign.Search)
	f.generator.register(c)
	f.checkFlags.register(flags, fuzz.Limits)
	f.registerRunner(flags)
	f.reportFlags.register(flags)
	f.registerOut(flags)
	_ = flags.MarkHidden("entry")
	return c
}

func (f *fuzzer) configure() error {
	c := &f.campaign
	// A limit in the file is for the user's own programs.
	err := f.config.apply(f.flags, slices.Concat(gateSettings, []string{"max-steps", "max-memory", "max-output"})...)
	if err != nil {
		return err
	}
	if f.flags.Changed("runner") {
		f.generator.preset = cmp.Or(f.generator.preset, "vm")
	}
	checker, spellings, err := f.checker()
	generator, generatorErr := f.generator.options()
	err = cmp.Or(err, generatorErr)
	if err != nil {
		return err
	}
	if c.Count == 0 || f.flags.Changed("time") && c.Time <= 0 || c.MaxFindings < 0 {
		return errors.New("--count and --time must be above 0, and --max-findings cannot be negative")
	} else if c.Time > 0 {
		c.Count = 0
	}
	_, err = fmt.Sscanf(f.shard+"\n", "%d/%d\n", &c.Shard, &c.Shards)
	if f.shard != "" && (err != nil || c.Shards == 0 || c.Shard > c.Shards) {
		return fmt.Errorf("--shard is i/n, with i from 1 to n, not %q", f.shard)
	}
	if f.stats {
		c.Stats = &report.Stats{}
	}
	c.Checker = *checker
	c.Triage = &pipeline.Triage{Spellings: spellings, Jobs: f.jobs, NoShrink: f.noShrink, Out: f.out, Reproduce: f.reproduce}
	c.Generator, c.Seed, c.Engine = generator, f.generator.seed, fuzz.EngineName(f.engine)
	return nil
}

func (f *fuzzer) run() error {
	defer f.close()
	err := f.configure()
	if err != nil {
		return err
	}
	defer collectRarely()()
	var bar progress
	c := &f.campaign
	c.BetweenBatches = collectIfDue
	c.Progress = func(tally *pipeline.Tally) {
		bar.show(fmt.Sprintf("fuzzing, %d found", len(c.Findings())), tally.Programs, int(c.Count/max(c.Shards, 1)))
	}
	began := time.Now()
	result, err := c.Run(interruptible())
	bar.clear()
	r := &report.Report{Findings: result.Findings, Seed: &c.Seed, Stats: c.Stats, Seconds: time.Since(began).Seconds()}
	r.Tally, r.Subject, r.Checks = result.Tally.Tally, c.Checker.Subject.Traits().Name, c.Checker.Checks.String()
	r.Coverage, r.CompilerSeconds = c.Checker.Subject.Coverage(), c.Checker.Subject.CompilerSeconds()
	if c.Shards > 0 {
		r.Shard = &report.Shard{Number: cmp.Or(c.Shard, c.Shards), Of: c.Shards, Count: c.Count, Settings: f.settings()}
	}
	return f.finish(r, err)
}

// settings are those in which shards must agree. Limits are not, as they can only make a shard inconclusive or fail.
func (f *fuzzer) settings() map[string]string {
	settings := map[string]string{"prepcheck's version": versionText()}
	for _, name := range []string{
		"compiler", "optimizer", "base", "runner", "passes", "from-env", "helpers", "checks", "engine", "waive", "spelling", "size", "depth", "preset", "features", "search",
	} {
		flag := f.flags.Lookup(name)
		if flag.Changed && (flag.Value.String() != flag.DefValue || name == "passes") {
			settings["--"+name] = flag.Value.String()
		}
	}
	return settings
}

func mergeCommand() *cobra.Command {
	var flags reportFlags
	c := &cobra.Command{
		Use:   "merge REPORT.json...",
		Short: "Join the JSON reports of a campaign's shards",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			shards := make([]*report.Report, len(paths))
			for i, path := range paths {
				shards[i] = &report.Report{}
				err := corpus.ReadJSON(path, shards[i])
				if err != nil {
					return err
				}
				err = shards[i].CheckShard()
				if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
			}
			merged, err := report.Merge(shards...)
			if err != nil {
				return err
			}
			for _, f := range merged.Findings {
				stored, err := corpus.Load(f.Folder(), mir.DefaultMaxFileSize)
				if err == nil {
					f.Before, f.After, f.SourceText = stored.Before, stored.After, stored.SourceText
					f.Expected, f.Actual = stored.Expected, stored.Actual
				}
			}
			return flags.finish(merged, nil)
		},
	}
	flags.register(c.Flags())
	return c
}
