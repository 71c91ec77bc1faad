package fuzz_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/internal/subject/standin"
	"github.com/prepcheck/prepcheck/report"
)

func compilerCampaign(t *testing.T, jobs int, count uint64, fixed bool, settings ...func(*fuzz.Campaign)) *fuzz.Result {
	t.Helper()
	t.Setenv(standin.BugsVariable, "loop-drops-prints")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	c, err := compiler.New("", os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	campaign := fuzz.Campaign{
		Pipeline: pipeline.Pipeline{Triage: &pipeline.Triage{Jobs: jobs, Out: t.TempDir()}}, Seed: 1, Count: count, Engine: fuzz.Interp, Fixed: fixed,
		Checker: check.Checker{Subject: check.Subject{check.Compiling(c, compiler.Builder)}, Checks: check.Equiv, Limits: fuzz.Limits},
	}
	for _, set := range settings {
		set(&campaign)
	}
	result, err := campaign.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestACommonBugIsFoundOnceAndThenAvoided(t *testing.T) {
	const programs = 120
	steered, fixed := compilerCampaign(t, 1, programs, false), compilerCampaign(t, 1, programs, true)
	if len(steered.Findings) != 1 || 2*steered.Failing > fixed.Failing {
		t.Fatalf("%d findings in %d failures, and %d failures without avoidance", len(steered.Findings), steered.Failing, fixed.Failing)
	}
	f := steered.Findings[0]
	report, err := os.ReadFile(filepath.Join(f.Folder(), "report.md"))
	if f.Stage != "builder" || strings.Count(f.SourceText, "\n") > 12 || err != nil || !strings.Contains(string(report), "## Expected") {
		t.Errorf("%s, %v\n%s", f.Stage, err, f.SourceText)
	}
	parallel := compilerCampaign(t, 3, programs, false)
	if parallel.Failing != steered.Failing || parallel.Findings[0].SourceText != f.SourceText {
		t.Errorf("with more jobs, %d failures for %d", parallel.Failing, steered.Failing)
	}
}

func TestTheSearchFindsACompilersBugButLearnsNothingInAGate(t *testing.T) {
	const programs = 40
	for fixed, learnt := range map[bool]int{false: programs, true: 0} {
		var stats report.Stats
		result := compilerCampaign(t, 1, programs, fixed, func(c *fuzz.Campaign) { c.Search, c.Stats, c.NoShrink = 100, &stats, true })
		if result.Failing == 0 || stats.Searched != learnt {
			t.Errorf("fixed: %v: %d programs fail, and the search learnt from %d", fixed, result.Failing, stats.Searched)
		}
	}
}
