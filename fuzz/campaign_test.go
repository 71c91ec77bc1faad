package fuzz_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/report"
)

func campaign(optimizer check.Optimizer, count uint64) *fuzz.Campaign {
	checker := check.Checker{Subject: pipeline.SubjectOf(optimizer), Checks: check.Equiv, Limits: fuzz.Limits}
	return &fuzz.Campaign{Pipeline: pipeline.Pipeline{Triage: &pipeline.Triage{Jobs: 2}}, Checker: checker, Seed: 1, Count: count, Engine: fuzz.Interp}
}

func run(t *testing.T, c *fuzz.Campaign) *fuzz.Result {
	t.Helper()
	result, err := c.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func planted(t *testing.T, names ...string) []mutants.Mutant {
	t.Helper()
	bugs, err := mutants.Named(names...)
	if err != nil {
		t.Fatal(err)
	}
	return bugs
}

func TestBuiltInOptimizerPassesEveryCheck(t *testing.T) {
	c := campaign(aotprep.Optimizer{}, 500)
	c.Engine, c.Checker.Checks, c.Checker.Meter = fuzz.Wasm, check.Equiv|check.Hot|check.Perf, fuzz.NewMeter()
	result := run(t, c)
	if result.Programs != 500 || result.Failing+result.Discarded+len(result.Reasons) > 0 {
		t.Errorf("%+v", result)
	}
}

func TestUnguardedRewriteIsRightOnlyOnOrdinaryArguments(t *testing.T) {
	for without, fails := range map[gen.Features]bool{0: true, gen.Presets["ordinary"]: false} {
		c := campaign(mutants.Unguarded, 1000)
		c.Generator.Without, c.MaxFindings = without, 1
		result := run(t, c)
		if (len(result.Findings) > 0) != fails {
			t.Errorf("without %b: %+v", without, result)
		}
	}
}

func TestTooManyDiscardsAreInconclusive(t *testing.T) {
	c := campaign(aotprep.Optimizer{}, 50)
	c.Checker.Limits.Steps = 2000
	result := run(t, c)
	if result.Discarded == 0 || len(result.Reasons) == 0 {
		t.Errorf("%+v", result)
	}
}

func texts(findings []*corpus.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, fmt.Sprint(f.Kind, f.Cause, *f.Index, f.Before.Text()))
	}
	return all
}

func TestJobsAndShardsChangeNothing(t *testing.T) {
	wrong := mutants.Combine(planted(t, "add-commutes", "divide-by-shift")...)
	whole := run(t, campaign(wrong, 120))
	serial := campaign(wrong, 120)
	serial.Jobs = 1
	got := run(t, serial)
	if len(whole.Findings) < 2 || !slices.Equal(texts(got.Findings), texts(whole.Findings)) {
		t.Errorf("one job finds %v, and two %v", texts(got.Findings), texts(whole.Findings))
	}
	unsearched := campaign(wrong, 120)
	unsearched.Search = fuzz.NoSearch
	whole = run(t, unsearched)
	var shards []*report.Report
	for shard := range uint64(4) {
		c := campaign(wrong, 120)
		c.Shard, c.Shards, c.Search = shard+1, 4, fuzz.NoSearch
		result := run(t, c)
		shards = append(shards, &report.Report{Tally: result.Tally.Tally, Findings: result.Findings, Seed: &c.Seed, Shard: &report.Shard{Number: c.Shard, Of: 4}})
	}
	merged, _ := report.Merge(shards...)
	if merged.Programs != 120 || !slices.Equal(texts(merged.Findings), texts(whole.Findings)) {
		t.Errorf("the shards find %v in %d programs, and one run %v", texts(merged.Findings), merged.Programs, texts(whole.Findings))
	}
}

func TestFiveBugsAtOnceAreToldApart(t *testing.T) {
	bugs := planted(t, "add-commutes", "divide-by-shift", "map-get-unguarded", "dead-division", "sequential-phis")
	findings := run(t, campaign(mutants.Combine(bugs...), 1500)).Findings
	if len(findings) > 10 {
		t.Errorf("%d findings: %v", len(findings), texts(findings))
	}
	for _, bug := range bugs {
		checker := campaign(bug, 1).Checker
		if !slices.ContainsFunc(findings, func(f *corpus.Finding) bool {
			r, _ := checker.One(t.Context(), f.Before)
			return r.Worst() != nil
		}) {
			t.Errorf("no finding shows %s", bug.Name)
		}
	}
}

// counted counts the calls of an optimizer.
type counted struct {
	check.Optimizer
	calls *atomic.Int64
}

func (c counted) Optimize(ctx context.Context, m *mir.Module) (*mir.Module, error) {
	c.calls.Add(1)
	return c.Optimizer.Optimize(ctx, m)
}

// TestShrinking shrinks each planted bug's first generated program, and each real program that it breaks.
func TestShrinking(t *testing.T) {
	var generated, real shrinkings
	for _, bug := range mutants.All() {
		hunt := fuzz.MutantCampaign(bug, 1, 500)
		programs := []*mir.Module{}
		for _, f := range run(t, hunt).Findings {
			programs = append(programs, f.Before)
		}
		firstReal := len(programs)
		for _, program := range corpus.Programs() {
			if bug.Area != mutants.Incomplete && bug.Area != mutants.Lowering && strings.HasPrefix(program.Name, "programs") {
				programs = append(programs, program.Module())
			}
		}
		checker, count := hunt.Checker, &atomic.Int64{}
		checker.Subject = pipeline.SubjectOf(counted{bug, count})
		checker.Engine = hunt.Engine.Native(wasm.Options{Options: native.Options{Tier: native.Quick, Tamper: bug.Tamper}})
		for i, m := range programs {
			r, _ := checker.One(t.Context(), m)
			count.Store(0)
			if r.Worst() == nil {
				continue
			}
			shrunk := pipeline.Failure{Checker: &checker, Result: r, Kind: r.Worst().Kind}.Shrink(t.Context(), 1, nil).Result.Before
			if i < firstReal {
				generated.add(shrunk.Size(), int(count.Load()))
			} else {
				real.add(shrunk.Size(), int(count.Load()))
			}
			sound := campaign(aotprep.Optimizer{}, 1).Checker
			again, _ := checker.One(t.Context(), shrunk)
			without, _ := sound.One(t.Context(), shrunk)
			if again.Find(r.Worst().Kind) == nil || without.Worst() != nil || shrunk.Size() > 25 {
				t.Errorf("%s shrinks to\n%s", bug.Name, shrunk.Text())
			}
		}
	}
	generated.report(t, "generated")
	real.report(t, "real")
}

// shrinkings holds the sizes that failures were shrunk to, and the calls of the optimizer that each took.
type shrinkings struct{ sizes, calls []int }

func (s *shrinkings) add(size, calls int) {
	s.sizes, s.calls = append(s.sizes, size), append(s.calls, calls)
}

func (s *shrinkings) report(t *testing.T, programs string) {
	t.Helper()
	slices.Sort(s.sizes)
	slices.Sort(s.calls)
	n := len(s.sizes)
	t.Logf("%d failures of %s programs: median %d instructions, most %d; median %d optimizer calls", n, programs, s.sizes[n/2], s.sizes[n-1], s.calls[n/2])
	if s.sizes[n/2] > 10 || s.calls[n/2] > 100 {
		t.Fail()
	}
}
