package fuzz

import (
	"context"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/report"
)

// Hunt is the search for one planted bug on one seed.
type Hunt struct {
	// Programs is the number that it took, or that were tried in vain.
	Programs int `json:"programs"`
	// Instructions is the sum of their sizes.
	Instructions int           `json:"instructions"`
	Caught       bool          `json:"caught"`
	Elapsed      time.Duration `json:"nanoseconds"`
}

// MutantCampaign returns a campaign that looks for a planted bug, and stops when it is caught.
func MutantCampaign(mutant mutants.Mutant, seed, most uint64) *Campaign {
	c := &Campaign{
		Pipeline: pipeline.Pipeline{Triage: &pipeline.Triage{NoShrink: true}, MaxFindings: 1},
		Checker:  check.Checker{Subject: pipeline.SubjectOf(mutant), Checks: check.Equiv, Limits: Limits},
		Seed:     seed, Count: most, Engine: Interp, Generator: gen.Options{With: mutant.Needs},
	}
	switch mutant.Area {
	case mutants.Incomplete:
		c.Checker.Checks, c.Spellings = check.Hot, []mir.Spelling{mir.AsIs, mir.UnifiedCalls}
	case mutants.Lowering:
		c.Engine, c.Native, c.Search = Wasm, native.Options{Tamper: mutant.Tamper}, NoSearch // it changes no MIR
	}
	return c
}

// HuntMutant counts the programs that it takes to catch a planted bug.
func HuntMutant(ctx context.Context, mutant mutants.Mutant, seed, most uint64) (Hunt, error) {
	began := time.Now()
	campaign := MutantCampaign(mutant, seed, most)
	campaign.Stats = &report.Stats{}
	result, err := campaign.Run(ctx)
	if err == nil {
		err = context.Cause(ctx)
	}
	return Hunt{result.Programs, campaign.Stats.Instructions, len(result.Findings) > 0, time.Since(began)}, err
}
